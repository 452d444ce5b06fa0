import { setImmediate as nextTurn } from "node:timers/promises";
import { andThen, handled, isPromise, type MaybeAsync, mapAll } from "../maybe-async.ts";
import type { Checkpointer } from "./checkpointer.ts";
import { cached } from "./definition.ts";
import type { Envelope } from "./envelope.ts";
import { type EdgeGroup, type Graph, pushTo } from "./graph.ts";
import { type Delivery, invoke } from "./invoke.ts";
import { route } from "./route.ts";
import type { WorkflowScope } from "./scope.ts";

/** A loop of instant steps lets the event loop turn this often, so that a stop gets in and spans get out. */
const SLICE_MS = 8;

export class WorkflowConvergenceError extends Error {
  override name = "WorkflowConvergenceError";
}

const ranksOf = cached((graph: Graph) => new Map([...graph.executors.keys()].map((id, rank) => [id, rank])));

/** Runs supersteps until no message is queued. */
export async function runSupersteps(scope: WorkflowScope, checkpointer: Checkpointer): Promise<void> {
  const { graph, state, cycle, emit, signal } = scope;
  const ranks = ranksOf(graph);
  /** The last call of each executor in this superstep, as it handles one message at a time. */
  const busy = new Map<string, Promise<void>>();
  let sliceEndMs = performance.now() + SLICE_MS;

  async function endSlice(): Promise<void> {
    await nextTurn();
    sliceEndMs = performance.now() + SLICE_MS;
  }

  function deliver(delivery: Delivery): MaybeAsync<void> {
    const call = andThen(busy.get(delivery.executor.id), () => invoke(scope, delivery));
    if (call) busy.set(delivery.executor.id, call);
    return call;
  }

  const pass = (group: EdgeGroup, envelope: Envelope): MaybeAsync<unknown> =>
    andThen(route(scope, group, envelope), (deliveries) => mapAll(deliveries, deliver));

  async function finishLane(first: PromiseLike<unknown>, group: EdgeGroup, rest: Envelope[]): Promise<void> {
    await first;
    for (const envelope of rest) {
      if (performance.now() > sliceEndMs) await endSlice();
      await pass(group, envelope);
    }
  }

  // Counted from here, since a loop that waits for a person is no runaway.
  const limit = state.superstep + graph.maxIterations;
  while (state.queue.length > 0) {
    if (state.superstep >= limit) throw notConverged(scope);
    const superstep = ++state.superstep;
    cycle.log("INFO", `Starting superstep ${superstep}`);
    emit({ type: "superstep_started", superstep });

    // Messages pass through one group in order. Groups go on side by side once a handler waits for something.
    const running: MaybeAsync<void>[] = [];
    for (const [group, envelopes] of lanesOf(graph, state.queue.splice(0))) {
      for (const [index, envelope] of envelopes.entries()) {
        if (performance.now() > sliceEndMs) await endSlice();
        const work = pass(group, envelope);
        if (!isPromise(work)) continue;
        running.push(handled(finishLane(work, group, envelopes.slice(index + 1))));
        break;
      }
    }
    if (running.length > 0) await Promise.all(running);
    busy.clear();
    signal.throwIfAborted();

    // The next superstep must not depend on which branch was quicker.
    state.queue.sort((a, b) => (ranks.get(a.source) ?? 0) - (ranks.get(b.source) ?? 0));
    const saving = checkpointer.take("superstep");
    if (saving) await saving;
    cycle.log("INFO", `Completed superstep ${superstep}`);
    emit({ type: "superstep_completed", superstep });
  }
}

function lanesOf(graph: Graph, queue: Envelope[]): Map<EdgeGroup, Envelope[]> {
  const lanes = new Map<EdgeGroup, Envelope[]>();
  for (const envelope of queue) {
    for (const group of graph.outgoing.get(envelope.source) ?? []) pushTo(lanes, group, envelope);
  }
  return lanes;
}

function notConverged({ graph, state }: WorkflowScope): Error {
  const senders = [...new Set(state.queue.map(({ source }) => `"${source}"`))].join(", ");
  return new WorkflowConvergenceError(
    `"${graph.name}" still has messages from ${senders} after ${graph.maxIterations} supersteps. ` +
      "End the loop, or raise maxIterations.",
  );
}
