import type { RunEvent } from "../../protocol/events.ts";
import { isWithin } from "../../protocol/workflow.ts";
import { type Activity, append, noActivity, type Visit } from "./activity.ts";

/**
 * The visits in a run's log, which is there with or without tracing and alone knows text and stops.
 * `traced` adds each visit's span, and the deliveries.
 */
export function activityFromEvents(events: readonly RunEvent[], traced: Activity = noActivity()): Activity {
  const visits = new Map<string, Visit[]>();
  const running = new Map<string | undefined, Visit>();
  let step = 0;

  function finish(path: string, ending: Partial<Visit>): void {
    Object.assign(running.get(path) ?? {}, ending);
    running.delete(path);
  }

  for (const event of events) {
    switch (event.type) {
      case "superstep_started":
        step = event.superstep;
        break;
      case "executor_invoked": {
        const visit: Visit = { step, status: "running", input: event.data };
        append(visits, event.executorId, visit);
        running.set(event.executorId, visit);
        break;
      }
      case "executor_completed":
        finish(event.executorId, { status: "completed", produced: event.data });
        break;
      case "executor_failed":
        finish(event.executorId, { status: "failed", error: event.error });
        break;
      case "text_delta": {
        const visit = running.get(event.executorId);
        if (visit) visit.text = (visit.text ?? "") + event.text;
        break;
      }
      case "request":
        // A sub-workflow's request is announced by its holder, once the executor that asked has returned.
        for (const [path, own] of visits)
          if (isWithin(event.request.executorId, path)) own[own.length - 1].hasAsked = true;
        break;
      case "run_halted":
        for (const visit of running.values()) visit.status = "stopped";
        running.clear();
        break;
    }
  }

  for (const [path, own] of visits) attachSpans(own, traced.visits.get(path) ?? []);
  return { visits, deliveries: traced.deliveries, lastStep: Math.max(step, traced.lastStep) };
}

/** Pairs by superstep, because tracing may have been on for only a part of the run. */
function attachSpans(visits: Visit[], traced: Visit[]): void {
  let next = 0;
  for (const visit of visits) {
    while (traced[next]?.step < visit.step) next++;
    if (traced[next]?.step === visit.step) visit.row = traced[next++].row;
  }
}
