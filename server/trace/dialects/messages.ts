// Messages as any library writes them (the conventions', OpenAI's or the AI SDK's way), in the conventions' shape.
import { isObject, type Json, type JsonObject, toText } from "../../protocol/json.ts";
import type { TranscriptMessage } from "../content.ts";
import { jsonOf, listOf, objectOf, objectsOf, textOf } from "./values.ts";

type Loose = Record<string, Json | undefined>;

const defined = (fields: Loose): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as JsonObject;

/** Undefined for none, so that another source can be tried. */
export const toMessages = (given: Loose[] | undefined, role: string): TranscriptMessage[] | undefined =>
  given?.length ? given.map((message) => toMessage(message, role)) : undefined;

export function toMessage(given: Loose, defaultRole: string): TranscriptMessage {
  const role = textOf(given.role) ?? defaultRole;
  const details = defined({ name: textOf(given.name), finish_reason: textOf(given.finish_reason) });
  return { role, parts: partsOf(given, role), ...details };
}

function partsOf(message: Loose, role: string): JsonObject[] {
  const { content } = message;
  const callId = textOf(message.tool_call_id ?? message.id);
  const given = message.parts ?? content;
  const isPartList = Array.isArray(given) && given.every((part) => isObject(part) && "type" in part);
  if (role === "tool" && !message.parts && (callId || !isPartList))
    return [defined({ type: "tool_call_response", id: callId, response: content ?? null })];
  const parts = isPartList
    ? objectsOf(given).map(toPart)
    : toText(given)
      ? [{ type: "text", content: toText(given) }]
      : [];
  return [...parts, ...objectsOf(jsonOf(message.tool_calls)).map(toToolCall)];
}

function toToolCall(call: JsonObject): JsonObject {
  const { name = call.name ?? call.toolName, arguments: input = call.arguments ?? call.input ?? call.args } = objectOf(
    call.function,
  );
  return defined({ type: "tool_call", id: call.id ?? call.toolCallId, name, arguments: jsonOf(input) });
}

function toPart(part: JsonObject): JsonObject {
  switch (part.type) {
    case "text":
    case "input_text":
    case "output_text":
      return { type: "text", content: toText(part.content ?? part.text) };
    case "reasoning":
      return { type: "reasoning", content: toText(part.content ?? part.text) };
    case "tool-call":
    case "tool_use":
      return toToolCall(part);
    case "tool-result": {
      const response = objectOf(part.output).value ?? part.output ?? part.result;
      return defined({ type: "tool_call_response", id: part.toolCallId, response });
    }
    case "tool_result":
      return defined({ type: "tool_call_response", id: part.tool_use_id, response: part.content });
    case "image_url":
    case "image":
    case "file":
      return toMedia(part) ?? part;
    default:
      return part;
  }
}

function toMedia({ type, mediaType, data, image, image_url }: JsonObject): JsonObject | undefined {
  const source = textOf(objectOf(image_url).url ?? image_url ?? image ?? data);
  if (!source) return undefined;
  const modality = type === "file" ? (/^(image|audio|video)\//.exec(toText(mediaType))?.[1] ?? "document") : "image";
  const where = /^[a-z]+:/.test(source) ? { type: "uri", uri: source } : { type: "blob", content: source };
  return defined({ ...where, mime_type: mediaType, modality });
}

/** Takes a definition as JSON text or as it is, flat or in OpenAI's `function` wrapper. */
export function toToolDefinitions(given: Json | undefined): JsonObject[] | undefined {
  const definitions = objectsOf(listOf(given).map((item) => jsonOf(item) ?? null)).map((tool) => {
    const { inputSchema, parameters = inputSchema, ...rest } = isObject(tool.function) ? tool.function : tool;
    return defined({ type: "function", ...rest, parameters: jsonOf(parameters) });
  });
  return definitions.length > 0 ? definitions : undefined;
}
