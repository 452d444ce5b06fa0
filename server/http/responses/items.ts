// Our messages, requests and files as items of the API.
import type { HumanRequest } from "../../protocol/events.ts";
import type { FilePart, Message, Part, TextPart, ToolResult } from "../../protocol/message.ts";
import type { ItemFields } from "./output.ts";
import type { Item } from "./shapes.ts";

/** An approval has its call's id, and so may the call's own item. */
export const APPROVAL_PREFIX = "mcpr_";

export function fileFields<Side extends "input" | "output">(side: Side, { mediaType, data, url, filename }: FilePart) {
  const inline = data === undefined ? undefined : `data:${mediaType};base64,${data}`;
  return mediaType.startsWith("image/")
    ? { type: `${side}_image` as const, image_url: url ?? inline, detail: "auto" }
    : { type: `${side}_file` as const, filename, file_data: inline, file_url: url };
}

export const resultFields = ({ id, output, isError }: ToolResult) =>
  ({ type: "function_call_output", call_id: id, output, status: isError ? "incomplete" : "completed" }) as const;

/** An approval takes the one form of it that OpenAI clients know. */
export function requestFields(request: HumanRequest, entityId: string): ItemFields {
  const { id, executorId } = request;
  if (request.kind === "input") {
    const { data, schema } = request;
    return {
      type: "request_info",
      request_id: id,
      source_executor_id: executorId,
      request_data: data,
      response_schema: schema,
    };
  }
  const { name, arguments: args } = request.call;
  return {
    type: "mcp_approval_request",
    id: APPROVAL_PREFIX + id,
    request_id: id,
    server_label: entityId,
    name,
    arguments: args,
  };
}

/** Names the item that a part belongs to, by what stays the same when other items of its message are deleted. */
export function itemIdOf(messageId: string, part: Part): string {
  if (part.type === "text" || part.type === "file") return `item_${messageId}`;
  return `item_${messageId}_${part.type === "reasoning" ? "reasoning" : part.id}`;
}

export const messageIdOf = (itemId: string): string => itemId.split("_")[1] ?? "";

export function itemsOf(messageId: string, { role, parts }: Message): Item[] {
  const groups = new Map<string, Part[]>();
  for (const part of parts) {
    const id = itemIdOf(messageId, part);
    if (!groups.get(id)?.push(part)) groups.set(id, [part]);
  }
  return Array.from(groups, ([id, group]) => ({ id, status: "completed", ...fieldsOf(role, group) }));
}

function fieldsOf(role: Message["role"], parts: Part[]): ItemFields {
  const [first] = parts;
  switch (first.type) {
    case "tool_call":
      return { type: "function_call", call_id: first.id, name: first.name, arguments: first.arguments };
    case "tool_result":
      return resultFields(first);
    case "reasoning": {
      const content = (parts as TextPart[]).flatMap(({ text }) => (text ? { type: "reasoning_text", text } : []));
      return { type: "reasoning", summary: [], content };
    }
    default: {
      // OpenAI's conversations know `text` too, and Microsoft's DevUI knows nothing else.
      const content = (parts as (TextPart | FilePart)[]).map((part) =>
        part.type === "text" ? { type: "text", text: part.text } : fileFields("input", part),
      );
      return { type: "message", role, content };
    }
  }
}
