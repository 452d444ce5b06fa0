// Our model in the shapes that the official exporters take.
import { type HrTime, type Attributes as SdkAttributes, type SpanContext, TraceFlags } from "@opentelemetry/api";
import { SeverityNumber } from "@opentelemetry/api-logs";
import { hrTimeDuration } from "@opentelemetry/core";
import type { Resource } from "@opentelemetry/resources";
import type { ReadableLogRecord } from "@opentelemetry/sdk-logs";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import type { LogRecord, Nanos, Origin, Span } from "../trace/span.ts";

/** Exporters group records by the identity of these two objects. */
export interface SdkOrigin {
  resource: Resource;
  instrumentationScope: Pick<Origin["scope"], "name" | "version">;
}

const nanosToHr = (ns: Nanos): HrTime => [Number(ns.slice(0, -9)), Number(ns.slice(-9))];
const contextOf = (traceId: string, spanId: string): SpanContext => ({
  traceId,
  spanId,
  traceFlags: TraceFlags.SAMPLED,
});

export function toSdkSpan(span: Span, { resource, instrumentationScope }: SdkOrigin): ReadableSpan {
  const own = contextOf(span.traceId, span.spanId);
  const startTime = nanosToHr(span.startNs);
  const endTime = nanosToHr(span.endNs ?? span.startNs);
  return {
    resource,
    instrumentationScope,
    name: span.name,
    kind: span.kind - 1,
    spanContext: () => own,
    parentSpanContext: span.parentSpanId ? contextOf(span.traceId, span.parentSpanId) : undefined,
    startTime,
    endTime,
    duration: hrTimeDuration(startTime, endTime),
    ended: true,
    status: span.status ?? { code: 0 },
    attributes: span.attributes as SdkAttributes,
    events: span.events.map(({ name, timeNs, attributes }) => ({
      name,
      time: nanosToHr(timeNs),
      attributes: attributes as SdkAttributes,
    })),
    links: span.links.map(({ traceId, spanId, attributes }) => ({
      context: contextOf(traceId, spanId),
      attributes: attributes as SdkAttributes,
    })),
    droppedAttributesCount: span.droppedAttributesCount ?? 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  };
}

export function toSdkLog(log: LogRecord, { resource, instrumentationScope }: SdkOrigin): ReadableLogRecord {
  const time = nanosToHr(log.timeNs);
  return {
    resource,
    instrumentationScope,
    hrTime: time,
    hrTimeObserved: time,
    spanContext: log.traceId && log.spanId ? contextOf(log.traceId, log.spanId) : undefined,
    severityNumber: log.severity,
    severityText: SeverityNumber[log.severity],
    eventName: log.eventName,
    body: log.body,
    attributes: log.attributes,
    droppedAttributesCount: 0,
  };
}
