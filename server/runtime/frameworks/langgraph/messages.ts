// Our messages and events in LangChain's terms.
import { randomUUID } from "node:crypto";
import type { AIMessage, BaseMessage, MessageContent, ToolMessage } from "@langchain/core/messages";
import type { AgentEvent } from "../../../protocol/events.ts";
import { isObject, type Json, stringify, toJson, toText, tryParse } from "../../../protocol/json.ts";
import { type Message, type Part, textOf, toolCallsOf } from "../../../protocol/message.ts";
import { attachedText, urlOf } from "../../models/attachments.ts";

export type Messages = typeof import("@langchain/core/messages");

export function toLangChain(lc: Messages, message: Message): BaseMessage[] {
  switch (message.role) {
    case "system":
      return [new lc.SystemMessage(textOf(message))];
    case "user": {
      // Much graph code reads `content` as a string.
      const isText = message.parts.every(({ type }) => type === "text");
      return [
        new lc.HumanMessage({ content: isText ? textOf(message) : (message.parts.map(toBlock) as MessageContent) }),
      ];
    }
    case "assistant": {
      const tool_calls = toolCallsOf(message).map(({ id, name, arguments: text }) => {
        const args = tryParse(text);
        return { id, name, args: isObject(args) ? args : {} };
      });
      return [new lc.AIMessage({ content: textOf(message), tool_calls })];
    }
    case "tool":
      return message.parts
        .filter((part) => part.type === "tool_result")
        .map(({ id, name, output }) => new lc.ToolMessage({ tool_call_id: id, name, content: output }));
  }
}

function toBlock(part: Part): object {
  if (part.type !== "file") return { type: "text", text: "text" in part ? part.text : "" };
  const text = attachedText(part);
  if (text !== undefined) return { type: "text", text };
  if (part.mediaType.startsWith("image/")) return { type: "image_url", image_url: { url: urlOf(part) } };
  const source = part.url ? { source_type: "url", url: part.url } : { source_type: "base64", data: part.data };
  return { type: "file", ...source, mime_type: part.mediaType, metadata: { filename: part.filename ?? "file" } };
}

/** The messages in a node's input or update, which may be a Command, or a list of either. */
export function messagesIn(lc: Messages, update: unknown): BaseMessage[] {
  if (Array.isArray(update)) return update.flatMap((each) => messagesIn(lc, each));
  const { messages = [], update: inner } = (update ?? {}) as { messages?: unknown; update?: unknown };
  if (inner) return messagesIn(lc, inner);
  return [messages].flat().flatMap((like) => {
    try {
      return [lc.coerceMessageLikeToMessage(like as BaseMessage)];
    } catch {
      return []; // The graph's own reducer decides what it makes of this.
    }
  });
}

export function eventsOfMessage(message: BaseMessage): AgentEvent[] {
  if (message.type === "tool") {
    const { tool_call_id: id, name = "", status, text, content } = message as ToolMessage;
    return [
      { type: "tool_result", id, name, output: text || toText(content), isError: status === "error" || undefined },
    ];
  }
  if (message.type !== "ai") return [];
  const { text, tool_calls = [] } = message as AIMessage;
  const calls = tool_calls.map(
    ({ id = randomUUID(), name, args }): AgentEvent => ({ type: "tool_call", id, name, arguments: stringify(args) }),
  );
  return text ? [{ type: "text_delta", partId: randomUUID(), text }, ...calls] : calls;
}

export function reasoningOf({ content, additional_kwargs }: BaseMessage): string {
  if (typeof content === "string") return toText(additional_kwargs.reasoning_content);
  return content.map((block) => toText(block.thinking ?? block.reasoning)).join("");
}

const ROLES: Record<string, Message["role"]> = { ai: "assistant", system: "system", tool: "tool" };

function fromLangChain(message: BaseMessage): Message {
  const { type, text } = message;
  const others = eventsOfMessage(message).filter((event) => event.type === "tool_call" || event.type === "tool_result");
  return { role: ROLES[type] ?? "user", parts: text && type !== "tool" ? [{ type: "text", text }, ...others] : others };
}

/** A graph's state for reading: its messages are in our form, not their whole serialised classes. */
export function plain(lc: Messages, value: unknown): Json {
  const simplify = (item: unknown, depth: number): unknown => {
    if (lc.isBaseMessage(item)) return fromLangChain(item);
    if (depth === 0 || typeof item !== "object" || item === null) return item;
    if (Array.isArray(item)) return item.map((each) => simplify(each, depth - 1));
    if (Object.getPrototypeOf(item) !== Object.prototype) return item;
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, simplify(each, depth - 1)]));
  };
  return toJson(simplify(value, 3));
}
