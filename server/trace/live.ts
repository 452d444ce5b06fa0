import type { RunEvent } from "../protocol/events.ts";
import type { Run } from "../protocol/run.ts";
import type { SpanRow } from "./row.ts";

/**
 * What the server sends over a tab's socket. Following a topic first brings what is stored after the tab's cursor,
 * then what happens, with no gap and no repeat. A tab that falls behind is disconnected, and resumes the same way.
 */
export type LiveMessage =
  | {
      type: "events";
      runId: string /** The number of the event before the first. */;
      after: number;
      events: RunEvent[];
    }
  | /** A row replaces an earlier one with its id. `more` says that the backlog goes on in the next message. */ {
      type: "spans";
      traceId: string;
      cursor: number;
      rows: SpanRow[];
      more?: boolean;
    }
  | /** Unasked: a run started, paused, resumed or ended. */ { type: "run"; run: Run }
  | /** Unasked and throttled: fetch again what is shown of this resource. */ { type: "changed"; resource: Resource };

export type Resource =
  "entities" | "conversations" | "traces" | "prices" | "meta" | "telemetry" | "logs" | "metrics" | "breakpoints";
