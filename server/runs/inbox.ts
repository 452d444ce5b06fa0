import { setImmediate as pause, setTimeout as sleep } from "node:timers/promises";
import type { ImportResult } from "../protocol/telemetry.ts";
import type { Store } from "../store/store.ts";
import type { MetricSample } from "../trace/metric.ts";
import type { Signals } from "../trace/report.ts";
import type { Span } from "../trace/span.ts";
import type { Feed } from "./feed.ts";

export type Received = Signals & { metrics: MetricSample[] };

/** Items in one transaction. A run's events wait no longer than one takes. */
const SLICE = 1000;

/** A run that was heard from within `QUIET_MS` goes first, for at most `GIVE_WAY_MS` before each slice. */
const QUIET_MS = 4;
const GIVE_WAY_MS = 16;

/** Stores what other apps send and what is imported. None of it is forwarded. */
export class Inbox {
  #lastRunActivityMs = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly store: Store,
    private readonly feed: Feed,
  ) {
    feed.on("recorded", () => {
      this.#lastRunActivityMs = performance.now();
    });
  }

  /** Resolves once all is committed and the store is under its cap again, so senders cannot outrun retention. */
  async keep({ spans, logs, metrics }: Received): Promise<void> {
    const { store, feed } = this;
    const sender = { seenLogs: new Map<string, number>() };
    for (let at = 0; at < Math.max(spans.length, logs.length, metrics.length); at += SLICE) {
      if (at > 0) await pause();
      await this.#giveWay();
      const slice = <T>(items: T[]) => items.slice(at, at + SLICE);
      feed.publishRows(store.traces.add({ spans: slice(spans), logs: slice(logs) }, sender));
      if (at < metrics.length) store.metrics.add(slice(metrics));
    }
    if (logs.length > 0) feed.announce("logs");
    if (metrics.length > 0) feed.announce("metrics");
    await this.makeRoom();
  }

  /** A file may be an older or a filtered copy of what is stored, so it only adds. */
  async import(file: Received & { rejected: number; problem?: string }): Promise<ImportResult> {
    const { traces } = this.store;
    const sizes = new Map<string, number>();
    for (const { traceId } of file.spans) sizes.set(traceId, (sizes.get(traceId) ?? 0) + 1);
    const droppedByStored = new Map<string, number>();
    for (const traceId of sizes.keys()) {
      for (const { spanId, droppedAttributesCount = 0 } of traces.spans(traceId))
        droppedByStored.set(traceId + spanId, droppedAttributesCount);
    }
    const saysMore = ({ traceId, spanId, droppedAttributesCount = 0 }: Span) =>
      droppedAttributesCount < (droppedByStored.get(traceId + spanId) ?? Number.POSITIVE_INFINITY);
    const logs = file.logs.filter(({ traceId }) => !traceId || !traces.owner(traceId)?.runId);
    await this.keep({ spans: file.spans.filter(saysMore), logs, metrics: file.metrics });

    return {
      traceIds: [...sizes].sort(([, a], [, b]) => b - a).map(([traceId]) => traceId),
      counts: { traces: file.spans.length, logs: file.logs.length, metrics: file.metrics.length },
      rejected: file.rejected,
      problem: file.problem,
    };
  }

  /** A turn takes many short steps, and each would otherwise wait behind a batch. */
  async #giveWay(): Promise<void> {
    const untilMs = performance.now() + GIVE_WAY_MS;
    while (performance.now() < Math.min(untilMs, this.#lastRunActivityMs + QUIET_MS)) await sleep(QUIET_MS);
  }

  async makeRoom(): Promise<void> {
    while (this.store.retention.step()) {
      this.feed.announce("traces");
      await pause();
    }
  }
}
