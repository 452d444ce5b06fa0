// The OpenTelemetry GenAI conventions, of today and of earlier years. Our own spans and Agent Framework's use them.
import { isObject, type Json, type JsonObject, toText } from "../../protocol/json.ts";
import type { SpanDetail } from "../content.ts";
import type { Category } from "../row.ts";
import { type Attributes, numberAt, textAt } from "../span.ts";
import type { Facts, ReadList, Words } from "./dialect.ts";
import { toMessages, toToolDefinitions } from "./messages.ts";
import { countAt, indexed, jsonOf, listOf, objectOf, objectsOf, textOf } from "./values.ts";

const OPERATIONS = new Map<Json | undefined, Category>([
  ["invoke_agent", "agent"],
  ["chat", "model"],
  ["text_completion", "model"],
  ["generate_content", "model"],
  ["embeddings", "model"],
  ["execute_tool", "tool"],
  ["retrieval", "tool"],
  ["invoke_workflow", "workflow"],
]);

/** The event that holds a call's messages when its span does not. */
export const DETAILS_EVENT = "gen_ai.client.inference.operation.details";

function categoryOf(attributes: Attributes, name: string): Category {
  const operation = attributes["gen_ai.operation.name"];
  if (operation !== undefined) return OPERATIONS.get(operation) ?? "other";
  if ("executor.id" in attributes) return "executor";
  if ("edge_group.type" in attributes || name === "message.send") return "routing";
  if (name.startsWith("workflow.") || name === "workflow_invoke") return "workflow";
  // The oldest conventions name no operation.
  return "gen_ai.request.model" in attributes ? "model" : "other";
}

export function genAiFacts(attributes: Attributes, name: string): Facts & { category: Category } {
  const text = (key: string) => textAt(attributes, key);
  const count = (...keys: string[]) => countAt(attributes, ...keys);
  const category = categoryOf(attributes, name);
  if (category === "routing") return { category };
  if (category === "executor") return { category, subject: text("executor.id") };
  const finishReasons = jsonOf(attributes["gen_ai.response.finish_reasons"]);
  return {
    category,
    subject:
      text("gen_ai.tool.name") ?? text("gen_ai.agent.name") ?? text("workflow.name") ?? text("gen_ai.workflow.name"),
    model: text("gen_ai.response.model") ?? text("gen_ai.request.model"),
    provider: text("gen_ai.provider.name") ?? text("gen_ai.system"),
    usage: {
      inputTokens: count("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
      outputTokens: count("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
      cacheReadTokens: count("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens"),
      cacheWriteTokens: count("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens"),
      reasoningTokens: count("gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens"),
    },
    firstTokenSeconds: numberAt(attributes, "gen_ai.response.time_to_first_chunk"),
    finishReason: textOf(listOf(finishReasons).at(-1) ?? finishReasons),
    toolCallId: text("gen_ai.tool.call.id"),
  };
}

/** A span event or a log record. */
export interface Note {
  name: string;
  attributes: Attributes;
  body?: Json;
}

/** Libraries that write both would repeat each message, so log records count only where events say nothing. */
export function notesOf({ span, logs }: SpanDetail): Note[] {
  const isGenAi = ({ name }: Note) => name.startsWith("gen_ai.");
  const events = span.events.filter(isGenAi);
  if (events.length > 0) return events;
  return logs
    .toSorted((a, b) => a.timeNs.length - b.timeNs.length || Number(a.timeNs > b.timeNs) - Number(a.timeNs < b.timeNs))
    .map(({ eventName = "", attributes, body }) => ({ name: eventName, attributes, body }))
    .filter(isGenAi);
}

export function genAiWords(attributes: Attributes, readList: ReadList, notes: Note[]): Words {
  const instructions = attributes["gen_ai.system_instructions"];
  const isPlainText = typeof instructions === "string" && !instructions.startsWith("[");
  return {
    instructions: isPlainText
      ? instructions
      : readList("gen_ai.system_instructions")
          ?.map((part) => toText(part.content))
          .join("\n"),
    toolDefinitions: toToolDefinitions(readList("gen_ai.tool.definitions")),
    inputMessages: toMessages(
      readList("gen_ai.input.messages") ?? notedInput(notes) ?? oldestMessages(attributes, "gen_ai.prompt"),
      "user",
    ),
    outputMessages: toMessages(
      readList("gen_ai.output.messages") ?? notedOutput(notes) ?? oldestMessages(attributes, "gen_ai.completion"),
      "assistant",
    ),
    input: jsonOf(
      attributes["gen_ai.tool.call.arguments"] ?? attributes["executor.input"] ?? attributes["message.content"],
    ),
    output: jsonOf(attributes["gen_ai.tool.call.result"] ?? attributes["executor.output"]),
  };
}

/** A log record has its fields in its body. A span event has them as attributes, or as JSON in one attribute. */
function fieldsOf({ attributes, body }: Note): JsonObject {
  const given = body ?? attributes["gen_ai.event.content"];
  const fields = jsonOf(given);
  if (isObject(fields)) return fields;
  return given === undefined ? attributes : { content: given };
}

function notedInput(notes: Note[]): JsonObject[] | undefined {
  const messages = notes.flatMap((note) => {
    const role = /^gen_ai\.(\w+)\.message$/.exec(note.name)?.[1];
    return role ? [{ role, ...fieldsOf(note) }] : [];
  });
  return messages.length > 0 ? messages : undefined;
}

function notedOutput(notes: Note[]): JsonObject[] | undefined {
  const choices = notes.filter(({ name }) => name === "gen_ai.choice").map(fieldsOf);
  if (choices.length === 0) return undefined;
  return choices.map(({ message, ...choice }) => {
    const fields = jsonOf(message);
    return { ...choice, ...(typeof fields === "string" ? { content: fields } : objectOf(fields)) };
  });
}

/** One attribute with JSON or plain text, or one attribute for each field as OpenLLMetry writes them. */
function oldestMessages(attributes: Attributes, key: string): JsonObject[] {
  const whole = attributes[key];
  if (whole !== undefined) return objectsOf(jsonOf(whole)).length > 0 ? objectsOf(jsonOf(whole)) : [{ content: whole }];
  return indexed(attributes, key).map((message) => {
    const parts = objectsOf(jsonOf(message.content));
    const hasParts = parts.length > 0 && parts.every((part) => part.text || part.image_url);
    return { ...message, content: hasParts ? parts : message.content, tool_calls: indexed(message, "tool_calls") };
  });
}
