import type { Json } from "../protocol/json.ts";

/** Integers beyond 2^53 are decimal strings; bytes are base64. */
export type Attributes = Record<string, Json>;

/** Unix nanoseconds in decimal, which a double could not hold. */
export type Nanos = string;

/** What OTLP says beside the attributes. Views need none of it; it is kept so that an export equals what came in. */
export interface WireDetails {
  /** The OTLP/JSON form of each attribute whose type its value does not tell, such as bytes or a whole double. */
  exact?: Attributes;
  droppedAttributesCount?: number;
}

/** What produced a span or a log record. Records of one batch share the object. */
export interface Origin extends WireDetails {
  resource: Attributes;
  schemaUrl?: string;
  scope: WireDetails & { name: string; version?: string; attributes?: Attributes; schemaUrl?: string };
}

export interface SpanEvent extends WireDetails {
  name: string;
  timeNs: Nanos;
  attributes: Attributes;
}

export interface SpanLink extends WireDetails {
  traceId: string;
  spanId: string;
  attributes?: Attributes;
  traceState?: string;
  flags?: number;
}

/** A span in full, as it was recorded or received. Ids are lower-case hex, and enums have OTLP's numbers. */
export interface Span extends WireDetails {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: number;
  startNs: Nanos;
  /** Absent while the span is open. */
  endNs?: Nanos;
  status?: { code: number; message?: string };
  attributes: Attributes;
  events: SpanEvent[];
  links: SpanLink[];
  origin: Origin;
  traceState?: string;
  flags?: number;
  droppedEventsCount?: number;
  droppedLinksCount?: number;
}

export interface LogRecord {
  traceId?: string;
  spanId?: string;
  timeNs: Nanos;
  severity: number;
  eventName?: string;
  body: Json;
  /** The body without content, on a record of the runtime that is being forwarded. It is not stored. */
  safeBody?: string;
  attributes: Attributes;
  origin: Origin;
}

export const STATUS_ERROR = 2;
export const SEVERITY = { debug: 5, info: 9, warn: 13, error: 17 } as const;

/** Unix milliseconds, exact to about a quarter of a microsecond. */
export const toMs = (ns: Nanos): number => Number(ns.slice(0, -6)) + Number(ns.slice(-6)) / 1e6;

export const toNanos = (ms: number): Nanos =>
  String(BigInt(Math.floor(ms)) * 1_000_000n + BigInt(Math.round((ms % 1) * 1e6)));

export const serviceOf = ({ resource }: Origin): string => String(resource["service.name"] ?? "unknown_service");

export function textAt(attributes: Attributes, key: string): string | undefined {
  const value = attributes[key];
  return typeof value === "string" ? value : undefined;
}

export function numberAt(attributes: Attributes, key: string): number | undefined {
  const value = attributes[key];
  const number = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}
