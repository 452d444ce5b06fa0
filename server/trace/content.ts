import { isObject, type Json, type JsonObject, toText, tryParse } from "../protocol/json.ts";
import type { LogRecord, Span } from "./span.ts";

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

const isMessage = (value: Json): boolean =>
  isObject(value) && typeof value.role === "string" && Array.isArray(value.parts) && value.parts.every(isObject);

export function contentOf({ span: { attributes }, logs }: SpanDetail): SpanContent {
  const unreadable: SpanContent["unreadable"] = [];

  const value = (key: string): Json | undefined => {
    const raw = attributes[key];
    return typeof raw === "string" ? (tryParse(raw) ?? raw) : raw;
  };
  const list = <Item>(key: string, isItem: (item: Json) => boolean): Item[] | undefined => {
    const items = value(key);
    if (Array.isArray(items) && items.every(isItem)) return items as Item[];
    if (items !== undefined) unreadable.push({ key, raw: toText(attributes[key]) });
    return undefined;
  };
  const logged = (event: RegExp): TranscriptMessage[] | undefined => {
    const records = logs.filter((log) => event.test(log.eventName ?? "") && isMessage(log.body));
    return records.length ? records.map((log) => log.body as unknown as TranscriptMessage) : undefined;
  };

  return {
    instructions: list<JsonObject>("gen_ai.system_instructions", isObject)
      ?.map((part) => toText(part.content))
      .join("\n"),
    toolDefinitions: list("gen_ai.tool.definitions", isObject),
    inputMessages: list("gen_ai.input.messages", isMessage) ?? logged(/^gen_ai\.\w+\.message$/),
    outputMessages: list("gen_ai.output.messages", isMessage) ?? logged(/^gen_ai\.choice$/),
    input: value("gen_ai.tool.call.arguments") ?? value("executor.input") ?? value("message.content"),
    output: value("gen_ai.tool.call.result") ?? value("executor.output"),
    unreadable,
  };
}
