import type { HrTime } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import type { Attributes, Nanos, Origin, Span } from "../trace/span.ts";

export const hrToNanos = ([seconds, nanos]: HrTime): Nanos => `${seconds}${String(Math.floor(nanos)).padStart(9, "0")}`;

/** A snapshot of an SDK span, open or ended, in our model. */
export function fromSdkSpan(span: ReadableSpan, origin: Origin): Span {
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    // OTLP counts kinds from 1.
    kind: span.kind + 1,
    startNs: hrToNanos(span.startTime),
    endNs: span.ended ? hrToNanos(span.endTime) : undefined,
    status: span.status.code ? span.status : undefined,
    attributes: (span.ended ? span.attributes : { ...span.attributes }) as Attributes,
    events: span.events.map(({ name, time, attributes = {} }) => ({
      name,
      timeNs: hrToNanos(time),
      attributes: attributes as Attributes,
    })),
    links: span.links.map(({ context, attributes }) => ({
      traceId: context.traceId,
      spanId: context.spanId,
      attributes: attributes as Attributes | undefined,
    })),
    origin,
  };
}
