import type { WorkflowDefinition } from "../protocol/workflow.ts";
import { definitionOf } from "../trace/definition.ts";
import { type Span, textAt } from "../trace/span.ts";
import type { Database } from "./database.ts";

/** A Python app gives its workflow a new id at every build. */
const MAX_DEFINITIONS = 10_000;

/** The shape of each workflow, by `workflow.id`. It is seldom in the trace that needs it, so it outlives traces. */
export class Definitions {
  constructor(private readonly db: Database) {}

  /** Keeps the definition that a span holds, if any. The latest wins. */
  learn({ attributes }: Span): void {
    const id = "workflow.definition" in attributes ? textAt(attributes, "workflow.id") : undefined;
    const definition = id && definitionOf(attributes);
    if (definition) this.keep(id, definition);
  }

  keep(id: string, definition: object): void {
    const body = JSON.stringify(definition);
    if (this.db.get("SELECT 1 FROM workflow_definitions WHERE id = ? AND body = ?", id, body)) return;
    const key = this.db.run("INSERT OR REPLACE INTO workflow_definitions (id, body) VALUES (?, ?)", id, body);
    this.db.run("DELETE FROM workflow_definitions WHERE key <= ?", key - MAX_DEFINITIONS);
  }

  get(workflowId: string): WorkflowDefinition | undefined {
    const row = this.db.get<{ body: string }>("SELECT body FROM workflow_definitions WHERE id = ?", workflowId);
    return row && JSON.parse(row.body);
  }
}
