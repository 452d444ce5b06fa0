import { setImmediate as nextTurn } from "node:timers/promises";
import { context } from "@opentelemetry/api";
import type { CheckpointReason, SavedRequest, SavedSession } from "../../protocol/checkpoint.ts";
import type { HumanRequest, WorkflowEvent } from "../../protocol/events.ts";
import { addUsage, type Usage } from "../../protocol/usage.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { DEVUI } from "../../protocol/workflow.ts";
import { withOwnSignal } from "../abort.ts";
import { addAmbient } from "../agent/ambient.ts";
import type { Middleware } from "../agent/middleware.ts";
import type { RunOptions } from "../run-stream.ts";
import { Checkpointer, type CheckpointSink } from "./checkpointer.ts";
import type { Graph } from "./graph.ts";
import type { RunState } from "./run-state.ts";
import { type WorkflowScope, warn } from "./scope.ts";
import { type OnPause, Session } from "./session.ts";
import { signatureOf } from "./signature.ts";
import { failWithEvent, measureDuration, RUN_DURATION, Spans, workflowAttributes } from "./spans.ts";
import { runSupersteps } from "./supersteps.ts";

export interface WorkflowRunOptions extends RunOptions<WorkflowEvent> {
  /** Gets a checkpoint after the input, after answers and after each superstep. Overrides the builder's. */
  checkpoints?: CheckpointSink;
  /** Wraps each executor call, and is passed on to the agents and sub-workflows inside. */
  middleware?: Middleware[];
}

export interface CycleOptions extends WorkflowRunOptions {
  /** For hosts, such as the DevUI. */
  onPause?: OnPause;
  path?: string;
}

export interface WorkflowResult {
  status: "completed" | "paused";
  /** What was output since the run started or resumed. */
  outputs: unknown[];
  /** Every question that is still open. */
  requests: HumanRequest[];
  state: Record<string, unknown>;
  /** Tokens spent since the run started or resumed. */
  usage: Usage;
  /** The chain so far, root first, as JSON. A paused run has one even without a store. */
  checkpoints: SavedCheckpoint[];
}

/** Where a cycle begins. Everything in it has been checked. */
export interface Beginning {
  state: RunState;
  chain: SavedCheckpoint[];
  session?: SavedSession;
  /** What was just added to the queue. */
  added?: CheckpointReason;
}

/** Runs a workflow from its input or a checkpoint until it halts. */
export async function runCycle(graph: Graph, beginning: Beginning, options: CycleOptions): Promise<WorkflowResult> {
  const { state, chain } = beginning;
  const { path, conversationId, checkpoints: sink, onPause = sink ? "end" : "hold" } = options;
  const middleware = addAmbient(options.middleware ?? [], context.active());
  const spans = new Spans(graph.telemetry, path);
  const session = new Session(graph, spans, onPause, beginning.session);
  const cycle = spans.start("disableWorkflowRun", "workflow.run", {
    parent: session.operation.context,
    attributes: {
      ...workflowAttributes(graph),
      "session.id": session.saved.id,
      "gen_ai.conversation.id": conversationId,
    },
  });
  cycle.addEvent("workflow.started");
  const outputs: unknown[] = [];
  let usage: Usage = {};

  async function work(signal: AbortSignal): Promise<void> {
    function emit(event: WorkflowEvent): void {
      if (signal.aborted) return;
      if (event.type === "output") outputs.push(event.data);
      if (event.type === "usage") usage = addUsage(usage, event.usage);
      options.onEvent?.(event);
    }
    const scope: WorkflowScope = { graph, state, path, signal, conversationId, middleware, spans, cycle, emit };
    const root = chain.length === 0 && { signature: signatureOf(graph) };
    const header = session.saved === beginning.session ? undefined : { ...root, session: session.saved };
    const checkpointer = new Checkpointer(scope, sink, chain, header);

    for (const request of requestsOf(state)) emit({ type: "request", request, executorId: request.executorId });
    if (beginning.added) await checkpointer.take(beginning.added);
    await runSupersteps(scope, checkpointer);
    if (state.requests.values.size > 0) await checkpointer.takeForPause();
    else warnOfOpenFanIns(scope);
  }

  try {
    await withOwnSignal(options.signal, work);
    cycle.addEvent("workflow.completed");
  } catch (error) {
    // Lets the branches that were aborted close their spans first.
    await nextTurn();
    failWithEvent(cycle, error, "workflow.error");
    failWithEvent(session.operation, error, "session.error");
    endCycle();
    session.operation.end();
    throw error;
  }

  const requests = requestsOf(state);
  const status = requests.length > 0 ? "paused" : "completed";
  cycle.log("INFO", `Workflow ${status} after ${state.superstep} supersteps`);
  if (status === "paused") cycle.span.setAttribute(DEVUI.PAUSED, true);
  endCycle();
  if (status === "paused") session.pause();
  else session.complete();
  return { status, outputs, requests, state: Object.fromEntries(state.shared.values), usage, checkpoints: chain };

  function endCycle(): void {
    cycle.span.setAttribute(DEVUI.OUTPUT_COUNT, outputs.length);
    measureDuration(cycle, RUN_DURATION, { "workflow.name": graph.name });
    cycle.end();
  }
}

const requestsOf = ({ requests }: RunState): HumanRequest[] =>
  Array.from(requests.values.values(), ({ request }: SavedRequest) => request);

function warnOfOpenFanIns(scope: WorkflowScope): void {
  for (const { sources, targets } of scope.graph.groups.filter(({ type }) => type === "FanInEdgeGroup")) {
    const [{ id }] = targets;
    const awaited = [...scope.state.awaited(sources, id)];
    if (awaited.length === sources.length) continue;
    warn(scope, `The run ended while the fan-in to "${id}" was still waiting for "${awaited.join('", "')}".`, id);
  }
}
