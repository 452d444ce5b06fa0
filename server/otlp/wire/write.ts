// Our model as OTLP/JSON.
import type { Signal } from "../../protocol/telemetry.ts";
import { groupBy } from "../../trace/group-by.ts";
import type { LogRecord, Nanos, Origin, Span } from "../../trace/span.ts";
import { writeAttributes, writeValue } from "./attributes.ts";
import { LEVELS } from "./read.ts";

/** OTLP has no open spans, so one that is open ends at the last moment that the trace knows of. */
export function writeSpans(spans: Span[]): object {
  const lastNs = spans.reduce(
    (last, span) => (BigInt(span.endNs ?? span.startNs) > last ? BigInt(span.endNs ?? span.startNs) : last),
    0n,
  );
  return group("traces", spans, (span) => writeSpan(span, String(lastNs)));
}

export function writeLogs(logs: LogRecord[]): object {
  return group("logs", logs, ({ traceId, spanId, timeNs, severity, eventName, body, attributes }) => ({
    traceId,
    spanId,
    timeUnixNano: timeNs,
    severityNumber: severity,
    eventName,
    body: writeValue(body),
    ...writeAttributes(attributes),
  }));
}

function writeSpan(span: Span, lastNs: Nanos): object {
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    traceState: span.traceState,
    flags: span.flags,
    name: span.name,
    kind: span.kind,
    startTimeUnixNano: span.startNs,
    endTimeUnixNano: span.endNs ?? lastNs,
    ...writeAttributes(span.attributes, span),
    events: span.events.map((event) => ({
      timeUnixNano: event.timeNs,
      name: event.name,
      ...writeAttributes(event.attributes, event),
    })),
    droppedEventsCount: span.droppedEventsCount,
    links: span.links.map(({ traceId, spanId, traceState, flags, ...link }) => ({
      traceId,
      spanId,
      traceState,
      flags,
      ...writeAttributes(link.attributes, link),
    })),
    droppedLinksCount: span.droppedLinksCount,
    status: span.status ?? {},
  };
}

function group<T extends { origin: Origin }>(signal: Signal, all: T[], write: (item: T) => object): object {
  const [resources, scopes, items] = LEVELS[signal];
  const writeScope = (scoped: T[]) => {
    const { name, version, attributes, schemaUrl, ...details } = scoped[0].origin.scope;
    return { scope: { name, version, ...writeAttributes(attributes, details) }, [items]: scoped.map(write), schemaUrl };
  };
  return {
    [resources]: groupBy(all, ({ origin }) => JSON.stringify([origin.resource, origin.schemaUrl])).map((owned) => ({
      resource: writeAttributes(owned[0].origin.resource, owned[0].origin),
      [scopes]: groupBy(owned, ({ origin }) => JSON.stringify(origin.scope)).map(writeScope),
      schemaUrl: owned[0].origin.schemaUrl,
    })),
  };
}
