import { randomUUID } from "node:crypto";
import { trace } from "@opentelemetry/api";
import type { SavedSession } from "../../protocol/checkpoint.ts";
import { DEVUI } from "../../protocol/workflow.ts";
import { nowMs, toHrTime } from "../telemetry/clock.ts";
import { Operation } from "../telemetry/operation.ts";
import { definitionText } from "./definition.ts";
import type { Graph } from "./graph.ts";
import { idsOf, type Spans, workflowAttributes } from "./spans.ts";

/**
 * What becomes of `workflow.session` at a pause.
 * - `reopen`: it stays open, and the DevUI's panel continues it under the same id, in any process.
 * - `hold`: it stays open in this process, for as long as someone has the checkpoint.
 * - `end`: the process may exit, so it ends, and later cycles become its children.
 * - `restart`: it ends, and a sub-workflow's next cycle gets another, under the executor call that resumes it.
 */
export type OnPause = "reopen" | "hold" | "end" | "restart";

const held = new WeakMap<SavedSession, Operation>();

/** One execution of a workflow, pauses included. */
export class Session {
  readonly saved: SavedSession;
  readonly operation: Operation;

  constructor(
    graph: Graph,
    spans: Spans,
    private readonly onPause: OnPause,
    earlier?: SavedSession,
  ) {
    const { telemetry } = spans;
    const { id = randomUUID(), span, startMs = nowMs() } = earlier ?? {};
    const start = (at: number) => {
      const attributes = {
        ...workflowAttributes(graph),
        "session.id": id,
        "workflow.definition": definitionText(graph),
      };
      const operation = spans.start("disableWorkflowRun", "workflow.session", { startMs: at, attributes });
      operation.span.addEvent("session.started", toHrTime(at));
      return operation;
    };

    if (!earlier || !span || onPause === "restart") {
      this.operation = start(nowMs());
      this.saved = { id, startMs: this.operation.startMs, span: idsOf(this.operation) };
      return;
    }
    this.saved = earlier;
    if (onPause === "reopen" && telemetry.panel) {
      this.operation = telemetry.panel.continueSpan(span.spanId, () => start(startMs));
      return;
    }
    const ended = trace.wrapSpanContext({ ...span, isRemote: true });
    const open = held.get(earlier)?.span ?? ended;
    held.delete(earlier);
    this.operation = new Operation(telemetry, open, trace.setSpan(telemetry.context, open), startMs);
  }

  complete(): void {
    this.operation.addEvent("session.completed");
    this.operation.end();
  }

  pause(): void {
    const { operation, onPause } = this;
    if (onPause === "hold") held.set(this.saved, operation);
    if (onPause === "hold" || (onPause === "reopen" && operation.telemetry.panel)) return;
    operation.span.setAttribute(DEVUI.PAUSED, true);
    operation.end();
  }
}
