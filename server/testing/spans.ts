import { type Attributes, type LogRecord, type Span, toNanos } from "../trace/span.ts";
import { hexId } from "./otlp.ts";

export const START_MS = 1_700_000_000_000;

export const originOf = (service: string) => ({ resource: { "service.name": service }, scope: { name: "test" } });
const SHOP = originOf("shop");

type Fields = Partial<Span> & { parent?: number; atMs?: number; ms?: number };

/** Span number `id` of trace number `trace`. Unless told otherwise, trace N starts at second N and takes 5 ms. */
export function spanOf(trace: number, id: number, attributes: Attributes = {}, fields: Fields = {}): Span {
  const { parent, atMs = START_MS + trace * 1000, ms = 5, ...rest } = fields;
  return {
    traceId: hexId(trace, 32),
    spanId: hexId(id),
    parentSpanId: parent === undefined ? undefined : hexId(parent),
    name: "work",
    kind: 1,
    startNs: toNanos(atMs),
    endNs: toNanos(atMs + ms),
    attributes,
    events: [],
    links: [],
    origin: SHOP,
    ...rest,
  };
}

export const logOf = (body: LogRecord["body"], fields: Partial<LogRecord> = {}): LogRecord => ({
  timeNs: toNanos(START_MS),
  severity: 9,
  body,
  attributes: {},
  origin: SHOP,
  ...fields,
});

/** A message list in which the user and the assistant take turns. */
export const turns = (...texts: string[]): string =>
  JSON.stringify(
    texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", parts: [{ type: "text", content }] })),
  );
