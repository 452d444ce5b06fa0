import { EventEmitter } from "node:events";
import type { RunEvent } from "../protocol/events.ts";
import type { Run } from "../protocol/run.ts";
import type { RowBatch } from "../store/spans.ts";
import type { Resource } from "../trace/live.ts";
import type { Report } from "../trace/report.ts";
import type { Span } from "../trace/span.ts";

export interface EventBatch {
  /** The number of the event before the first. */
  after: number;
  events: RunEvent[];
  /** The run's spans that were committed with these events. A backlog has none. */
  spans: Span[];
}

interface Topics {
  [run: `run:${string}`]: [EventBatch];
  [trace: `trace:${string}`]: [RowBatch];
  /** A run started, paused, resumed or ended. */
  run: [Run];
  /** Telemetry of our own entities, for forwarding. */
  recorded: [Report];
  changed: [Resource];
}

const THROTTLE_MS = 250;

/** Announces what has just been committed. */
export class Feed extends EventEmitter<Topics> {
  /** Resources announced within the last interval, and whether they have changed again. */
  readonly #recent = new Map<Resource, boolean>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  publishRows(batches: RowBatch[]): void {
    for (const batch of batches) this.emit(`trace:${batch.traceId}`, batch);
    if (batches.length > 0) this.announce("traces");
  }

  /** At once, and then at most once per interval. */
  announce(resource: Resource): void {
    const isRecent = this.#recent.has(resource);
    this.#recent.set(resource, isRecent);
    if (isRecent) return;
    this.emit("changed", resource);
    setTimeout(() => {
      const hasChangedAgain = this.#recent.get(resource);
      this.#recent.delete(resource);
      if (hasChangedAgain) this.announce(resource);
    }, THROTTLE_MS).unref();
  }
}
