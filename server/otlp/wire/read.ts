// A decoded OTLP request in our model. An item that is invalid is counted, and the rest are kept.
import { Refusal } from "../../protocol/failure.ts";
import type { Signal } from "../../protocol/telemetry.ts";
import type { MetricSample } from "../../trace/metric.ts";
import type { LogRecord, Origin, Span, SpanEvent, SpanLink } from "../../trace/span.ts";
import { readAttributes, readValue } from "./attributes.ts";
import {
  enumOf,
  InvalidItem,
  idOf,
  listOf,
  messageOf,
  messagesOf,
  smallOf,
  textOf,
  timeOf,
  type Wire,
} from "./fields.ts";
import { readMetric } from "./read-metrics.ts";

export interface Batch {
  spans: Span[];
  logs: LogRecord[];
  metrics: MetricSample[];
  rejected: number;
  /** What is wrong with the first rejected item. */
  problem?: string;
}

export const emptyBatch = (): Batch => ({ spans: [], logs: [], metrics: [], rejected: 0 });

/** The names of a signal's three levels of lists. */
export const LEVELS: Record<Signal, [resources: string, scopes: string, items: string]> = {
  traces: ["resourceSpans", "scopeSpans", "spans"],
  metrics: ["resourceMetrics", "scopeMetrics", "metrics"],
  logs: ["resourceLogs", "scopeLogs", "logRecords"],
};

const KINDS = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"];
const STATUS_CODES = ["UNSET", "OK", "ERROR"];
const SEVERITIES = [
  "UNSPECIFIED",
  ...["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"].flatMap((name) => ["", 2, 3, 4].map((step) => name + step)),
];

export function readRequest(signal: Signal, request: unknown, batch = emptyBatch()): Batch {
  const [resources, scopes, items] = LEVELS[signal];
  const attempt = (read: () => void) => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InvalidItem)) throw error;
      batch.rejected++;
      batch.problem ??= error.message;
    }
  };
  const readItem = (item: Wire, origin: Origin) => {
    if (signal === "traces") batch.spans.push(readSpan(item, origin));
    else if (signal === "logs") batch.logs.push(readLog(item, origin));
    else readMetric(item, origin, batch.metrics, attempt);
  };
  try {
    for (const group of messagesOf(messageOf(request, "the request")[resources], resources)) {
      const { attributes: resource, ...details } = readAttributes(messageOf(group.resource, "resource"));
      const schemaUrl = textOf(group.schemaUrl, "schemaUrl") || undefined;
      for (const scoped of messagesOf(group[scopes], scopes)) {
        const origin = { resource, scope: readScope(scoped), schemaUrl, ...details };
        for (const item of listOf(scoped[items], items)) attempt(() => readItem(messageOf(item, items), origin));
      }
    }
  } catch (error) {
    throw error instanceof InvalidItem
      ? new Refusal(400, "invalid_otlp", `This is not OTLP: ${error.message}.`)
      : error;
  }
  return batch;
}

function readScope(scoped: Wire): Origin["scope"] {
  const scope = messageOf(scoped.scope, "scope");
  const { attributes, ...details } = readAttributes(scope);
  return {
    name: textOf(scope.name, "a scope's name"),
    version: textOf(scope.version, "a scope's version") || undefined,
    attributes: Object.keys(attributes).length > 0 ? attributes : undefined,
    schemaUrl: textOf(scoped.schemaUrl, "schemaUrl") || undefined,
    ...details,
  };
}

function readSpan(span: Wire, origin: Origin): Span {
  const traceId = idOf(span.traceId, 32, "traceId");
  const spanId = idOf(span.spanId, 16, "spanId");
  if (!traceId || !spanId) throw new InvalidItem(`${traceId ? "spanId" : "traceId"} is missing or all zeros`);
  const endNs = timeOf(span.endTimeUnixNano, "endTimeUnixNano");
  const startNs = timeOf(span.startTimeUnixNano, "startTimeUnixNano") ?? endNs ?? "0";
  const status = messageOf(span.status, "status");
  const code = enumOf(status.code, STATUS_CODES);
  const message = textOf(status.message, "a status message") || undefined;
  const { attributes, exact, droppedAttributesCount } = readAttributes(span);
  return {
    traceId,
    spanId,
    parentSpanId: idOf(span.parentSpanId, 16, "parentSpanId"),
    name: textOf(span.name, "name"),
    kind: enumOf(span.kind, KINDS),
    startNs,
    // No later message would end it.
    endNs: endNs ?? startNs,
    status: code || message ? { code, message } : undefined,
    attributes,
    events: messagesOf(span.events, "events").map((event) => readEvent(event, startNs)),
    links: messagesOf(span.links, "links").map(readLink),
    origin,
    traceState: textOf(span.traceState, "traceState") || undefined,
    flags: smallOf(span.flags, "flags"),
    exact,
    droppedAttributesCount,
    droppedEventsCount: smallOf(span.droppedEventsCount, "droppedEventsCount"),
    droppedLinksCount: smallOf(span.droppedLinksCount, "droppedLinksCount"),
  };
}

function readEvent(event: Wire, spanStartNs: string): SpanEvent {
  const timeNs = timeOf(event.timeUnixNano, "an event's time") ?? spanStartNs;
  return { name: textOf(event.name, "an event's name"), timeNs, ...readAttributes(event) };
}

function readLink(link: Wire): SpanLink {
  return {
    traceId: idOf(link.traceId, 32, "a link's traceId") ?? "0".repeat(32),
    spanId: idOf(link.spanId, 16, "a link's spanId") ?? "0".repeat(16),
    traceState: textOf(link.traceState, "traceState") || undefined,
    flags: smallOf(link.flags, "flags"),
    ...readAttributes(link),
  };
}

function readLog(log: Wire, origin: Origin): LogRecord {
  const { attributes } = readAttributes(log);
  const named = attributes["event.name"];
  const level = textOf(log.severityText, "severityText")
    .replace(/^warning$/i, "WARN")
    .replace(/^critical$/i, "FATAL");
  return {
    traceId: idOf(log.traceId, 32, "traceId"),
    spanId: idOf(log.spanId, 16, "spanId"),
    timeNs:
      timeOf(log.timeUnixNano, "timeUnixNano") ??
      timeOf(log.observedTimeUnixNano, "observedTimeUnixNano") ??
      `${Date.now()}000000`,
    severity: enumOf(log.severityNumber, SEVERITIES) || enumOf(level, SEVERITIES),
    eventName: textOf(log.eventName, "eventName") || (typeof named === "string" ? named : undefined),
    body: readValue(log.body),
    attributes,
    origin,
  };
}
