import type { Attributes as SdkAttributes } from "@opentelemetry/api";
import { type Resource, resourceFromAttributes } from "@opentelemetry/resources";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { recordOn } from "../protocol/instrument.ts";
import type { Pipeline } from "../telemetry/pipeline.ts";
import { type SdkOrigin, toSdkLog, toSdkSpan } from "../telemetry/to-sdk.ts";
import { logWithoutContent, safeAttributes, spanWithoutContent } from "../trace/content-filter.ts";
import type { Report } from "../trace/report.ts";
import type { Origin } from "../trace/span.ts";

const METRIC_INTERVAL_MS = 5000;

interface Producer {
  resource: Resource;
  /** Measurements are added up here and not in the workers, so a reload or a crash resets and loses nothing. */
  meters: MeterProvider;
}

/** Sends on what our own entities recorded, after it is stored. */
export class Forwarder {
  readonly #producers = new Map<string, Producer>();
  readonly #origins = new Map<string, SdkOrigin & Producer>();

  constructor(
    readonly pipeline: Pipeline,
    private readonly keepsContent: boolean,
  ) {}

  add({ spans, logs, repeatedLogs, measurements }: Report): void {
    const { pipeline, keepsContent } = this;
    for (const span of pipeline.takes("traces") ? spans : []) {
      if (span.endNs === undefined) continue;
      pipeline.addSpan(toSdkSpan(keepsContent ? span : spanWithoutContent(span), this.#resolve(span.origin)));
    }
    for (const log of pipeline.takes("logs") ? [...logs, ...repeatedLogs] : []) {
      const allowed = keepsContent ? log : logWithoutContent(log);
      if (allowed) pipeline.addLog(toSdkLog(allowed, this.#resolve(log.origin)));
    }
    for (const { origin, instrument, values } of measurements) {
      const meter = this.#resolve(origin).meters.getMeter(origin.scope.name, origin.scope.version);
      for (const [value, attributes] of values) {
        recordOn(meter, instrument, value, safeAttributes(attributes) as SdkAttributes);
      }
    }
  }

  /** Sends what is left, within a deadline. */
  async close(): Promise<void> {
    await Promise.all([...this.#producers.values()].map(({ meters }) => meters.shutdown()));
    await this.pipeline.close();
  }

  #resolve(origin: Origin): SdkOrigin & Producer {
    const key = JSON.stringify(origin);
    let resolved = this.#origins.get(key);
    if (!resolved) {
      resolved = { ...this.#producerOf(origin), instrumentationScope: origin.scope };
      this.#origins.set(key, resolved);
    }
    return resolved;
  }

  #producerOf(origin: Origin): Producer {
    const key = JSON.stringify(origin.resource);
    let producer = this.#producers.get(key);
    if (!producer) {
      const resource = resourceFromAttributes(origin.resource as SdkAttributes);
      const readers = this.pipeline.createMetricReaders(METRIC_INTERVAL_MS);
      producer = { resource, meters: new MeterProvider({ resource, readers }) };
      this.#producers.set(key, producer);
    }
    return producer;
  }
}
