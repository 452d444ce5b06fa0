import type { WorkflowEvent } from "../../protocol/events.ts";
import { PATH_SEPARATOR } from "../../protocol/workflow.ts";
import type { Middleware } from "../agent/middleware.ts";
import type { Operation } from "../telemetry/operation.ts";
import type { Graph } from "./graph.ts";
import type { RunState } from "./run-state.ts";
import type { Spans } from "./spans.ts";

/** What every step of one cycle of a workflow needs. */
export interface WorkflowScope {
  graph: Graph;
  state: RunState;
  /** In a sub-workflow, the path of the executor that holds it. */
  path?: string;
  signal: AbortSignal;
  conversationId?: string;
  middleware: Middleware[];
  spans: Spans;
  /** The `workflow.run` span. */
  cycle: Operation;
  emit(event: WorkflowEvent): void;
}

export const pathOf = ({ path }: WorkflowScope, executorId: string): string =>
  path ? path + PATH_SEPARATOR + executorId : executorId;

/** The message must hold no content. */
export function warn(scope: WorkflowScope, message: string, executorId?: string): void {
  scope.cycle.log("WARN", message);
  scope.emit({ type: "warning", message, executorId: executorId ? pathOf(scope, executorId) : scope.path });
}
