import { isObject, type Json, type JsonObject, toText } from "../protocol/json.ts";
import type { ReadList } from "./dialects/dialect.ts";
import { DETAILS_EVENT, genAiWords, notesOf } from "./dialects/gen-ai.ts";
import { dialectOf, overlay } from "./dialects/index.ts";
import { jsonOf } from "./dialects/values.ts";
import type { Attributes, LogRecord, Span } from "./span.ts";

/** A message in the GenAI conventions' shape. Parts of unknown types are kept. */
export interface TranscriptMessage {
  role: string;
  parts: JsonObject[];
  name?: string;
  finish_reason?: string;
}

/** What a span says in words, whatever the dialect. Every field is absent when it was not recorded. */
export interface SpanContent {
  instructions?: string;
  toolDefinitions?: JsonObject[];
  inputMessages?: TranscriptMessage[];
  outputMessages?: TranscriptMessage[];
  /** A tool's arguments, an executor's input, or a sent message. */
  input?: Json;
  /** A tool's result, or an executor's output. */
  output?: Json;
  /** Values that could not be read, such as JSON that was cut short. */
  unreadable: { key: string; raw: string }[];
}

/** `GET /api/traces/{traceId}/spans/{spanId}`. */
export interface SpanDetail {
  span: Span;
  logs: LogRecord[];
}

export function contentOf(detail: SpanDetail): SpanContent {
  const notes = notesOf(detail);
  // These events hold what other libraries put on the span itself.
  const holders = notes.filter(({ name }) => name === DETAILS_EVENT || name.startsWith("gen_ai.content."));
  const attributes: Attributes = Object.assign(
    {},
    ...holders.slice(0, 10).map((note) => note.attributes),
    detail.span.attributes,
  );

  const unreadable: SpanContent["unreadable"] = [];
  const readList: ReadList = (key) => {
    const items = jsonOf(attributes[key]);
    if (Array.isArray(items) && items.every(isObject)) return items;
    if (items !== undefined) unreadable.push({ key, raw: toText(attributes[key]) });
    return undefined;
  };
  const words = overlay(genAiWords(attributes, readList, notes), dialectOf(attributes)?.words(attributes, readList));
  return { ...words, unreadable };
}
