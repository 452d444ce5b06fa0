import type { RunEvent, RunStatus } from "../../server/protocol/events.ts";
import { applyEvents, emptyRun, type RunView } from "../../server/protocol/run-view.ts";
import { createLiveHook } from "./live-store.ts";

export interface LiveRun {
  view: RunView;
  /** The log. The array grows in place, so depend on `view.seq` to notice more. */
  events: readonly RunEvent[];
  isLoading: boolean;
}

export const isOver = (status: RunStatus): boolean => status !== "running" && status !== "paused";

export const isHeld = ({ debug }: RunView): boolean => Boolean(debug?.stops.length);

/** `useRun(runId, stored?)`: a run, kept current. Events that are already at hand are not fetched again. */
export const useRun = createLiveHook<LiveRun, readonly RunEvent[]>("run", (stored = []) => {
  const events = [...stored];
  let view = emptyRun();
  return {
    cursor: () => events.length,
    size: () => events.length,
    isFinal: () => isOver(view.status),
    receive(message) {
      // Events beyond a gap were meant for an earlier follow; ours brings them again.
      if (message.type !== "events" || message.after > events.length) return false;
      for (const event of message.events.slice(events.length - message.after)) events.push(event);
      return events.length > view.seq;
    },
    snapshot() {
      view = applyEvents(view, events.slice(view.seq));
      return { view, events, isLoading: view.seq === 0 };
    },
  };
});
