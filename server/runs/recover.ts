import type { Store } from "../store/store.ts";
import type { Feed } from "./feed.ts";
import { RunWriter } from "./run-writer.ts";

const error = { type: "Interrupted", message: "The server stopped while this run was in progress." };

/** Ends the runs that a killed server left running. Paused runs stay paused. */
export function recoverRuns(store: Store, feed: Feed): void {
  for (const run of store.runs.unfinished()) {
    if (run.status !== "running") continue;
    const events = store.runs.events(run);
    // The last sign of life, so that the time the server was down does not count as run time.
    const times = [
      ...events.flatMap((event) => ("at" in event ? event.at : [])),
      ...(run.traceId ? store.traces.rows(run.traceId).map((row) => row.endMs ?? row.startMs) : []),
    ];
    const at = Math.ceil(times.reduce((latest, time) => Math.max(latest, time), run.startedAt));
    new RunWriter(run, store, feed, events).write({ outcome: { status: "interrupted", error } }, undefined, at);
  }
}
