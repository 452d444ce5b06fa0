import { ExportResultCode } from "@opentelemetry/core";
import type { ReadableLogRecord } from "@opentelemetry/sdk-logs";
import {
  AggregationTemporality,
  InstrumentType,
  type MetricReader,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { sizeOf } from "../protocol/json.ts";
import type { ExportStatus, Signal } from "../protocol/telemetry.ts";
import { type Destination, type Env, positiveOf, textOf } from "./destinations.ts";
import { ExportQueue } from "./export-queue.ts";

export interface PipelineEvents {
  onChange?(): void;
  /** A destination has a new kind of trouble. */
  onTrouble(text: string): void;
}

const { COUNTER, HISTOGRAM, OBSERVABLE_COUNTER, GAUGE, OBSERVABLE_GAUGE } = InstrumentType;
const DELTA_INSTRUMENTS = new Map([
  ["delta", [COUNTER, HISTOGRAM, OBSERVABLE_COUNTER, GAUGE, OBSERVABLE_GAUGE]],
  ["lowmemory", [COUNTER, HISTOGRAM]],
]);

/** Finished telemetry on its way to every destination, for the DevUI and for `configureTelemetry()`. */
export class Pipeline {
  readonly #queues: ExportQueue[];

  constructor(
    destinations: Destination[],
    private readonly env: Env,
    { onChange, onTrouble }: PipelineEvents,
  ) {
    const told = new Set<string>();
    const report = ({ state, lastError, endpoint }: ExportStatus) => {
      onChange?.();
      if (state !== "failing" && state !== "retrying") return;
      const text = `Telemetry for ${new URL(endpoint).origin}: ${lastError?.message}`;
      if (!told.has(text) && told.size < 20) onTrouble(text);
      if (told.size < 20) told.add(text);
    };
    this.#queues = destinations.map((destination) => new ExportQueue(destination, env, report));
  }

  get status(): ExportStatus[] {
    return this.#queues.map(({ status }) => status);
  }

  /** Rejects when an exporter cannot be loaded. */
  async ready(): Promise<void> {
    await Promise.all(this.#queues.map(({ ready }) => ready));
  }

  takes(signal: Signal): boolean {
    return this.#queues.some(({ destination }) => destination.signal === signal);
  }

  addSpan(span: ReadableSpan): void {
    const bytes = span.events.reduce((sum, event) => sum + sizeOf(event.attributes), sizeOf(span.attributes));
    this.#add("traces", span, bytes + 50 * span.links.length);
  }

  addLog(log: ReadableLogRecord): void {
    this.#add("logs", log, sizeOf(log.body) + sizeOf(log.attributes));
  }

  /** For one meter provider: a reader for each destination, as each has its own temporality. */
  createMetricReaders(defaultIntervalMs: number): MetricReader[] {
    const exportIntervalMillis = positiveOf(this.env, "OTEL_METRIC_EXPORT_INTERVAL") ?? defaultIntervalMs;
    const preferred = textOf(this.env, "OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE")?.toLowerCase() ?? "";
    return this.#queues
      .filter(({ destination }) => destination.signal === "metrics")
      .map((queue) => {
        const deltas = DELTA_INSTRUMENTS.get(queue.destination.protocol === "azure-monitor" ? "delta" : preferred);
        return new PeriodicExportingMetricReader({
          exportIntervalMillis,
          exporter: {
            selectAggregationTemporality: (type) =>
              deltas?.includes(type) ? AggregationTemporality.DELTA : AggregationTemporality.CUMULATIVE,
            export(collection, done) {
              const all = collection.scopeMetrics.flatMap(({ metrics }) => metrics);
              const points = all.reduce((sum, { dataPoints }) => sum + dataPoints.length, 0);
              if (points > 0) queue.add(collection, 1000 * points, points);
              done({ code: ExportResultCode.SUCCESS });
            },
            forceFlush: async () => {},
            shutdown: async () => {},
          },
        });
      });
  }

  async flush(): Promise<void> {
    await Promise.all(this.#queues.map((queue) => queue.flush()));
  }

  async close(): Promise<void> {
    await Promise.all(this.#queues.map((queue) => queue.close()));
  }

  #add(signal: Signal, item: unknown, bytes: number): void {
    for (const queue of this.#queues) if (queue.destination.signal === signal) queue.add(item, bytes + 100);
  }
}
