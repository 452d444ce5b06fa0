import { LRUCache } from "lru-cache";
import type { WorkflowDefinition } from "../protocol/workflow.ts";
import { definitionOf } from "../trace/definition.ts";
import { type Span, textAt } from "../trace/span.ts";
import type { Database } from "./database.ts";

/** A Python app gives its workflow a new id at every build. */
const MAX_DEFINITIONS = 10_000;

/** The shape of each workflow, by `workflow.id`. It is seldom in the trace that needs it, so it outlives traces. */
export class Definitions {
  /** Every run of a workflow brings the same text again. */
  readonly #recent = new LRUCache<string, string>({
    max: 100,
    maxSize: 8_000_000,
    sizeCalculation: (text) => text.length || 1,
  });

  constructor(private readonly db: Database) {
    db.onRollback.push(() => this.#recent.clear());
  }

  /** Keeps the definition that a span holds, if any. The latest wins. */
  learn({ attributes }: Span): void {
    const text = textAt(attributes, "workflow.definition");
    const id = text && textAt(attributes, "workflow.id");
    if (!id || this.#recent.get(id) === text) return;
    this.#recent.set(id, text);
    const definition = definitionOf(attributes);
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
