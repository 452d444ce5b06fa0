// The messages that agents in a workflow pass to each other.
import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { type Message, textOf } from "../../protocol/message.ts";
import { toMessages } from "../agent/agent.ts";
import { jsonSchemaOf, plainSchema } from "../schema.ts";
import type { Executor, Undeclared } from "./executor.ts";

/** What an agent sends on when it has answered. */
export interface AgentResponse<Value = Undeclared> {
  executorId: string;
  text: string;
  /** The answer parsed with the agent's `output` schema. */
  value: Value;
  /** What the agent said in this turn. */
  messages: Message[];
  /** All that was said so far, without tool calls. */
  conversation: Message[];
}

/** A conversation for an agent, which skips the part that it has heard. */
export interface AgentRequest {
  conversation: Message[];
  /** With false it only listens. */
  respond?: boolean;
  /** It first forgets all that it has heard. */
  reset?: boolean;
}

type ChatItem = string | Message | AgentRequest | AgentResponse;

/** A fan-in delivers a list of what its sources sent. */
export type ChatInput = ChatItem | ChatItem[];

const isMessage = (value: unknown): boolean =>
  isObject(value) && typeof value.role === "string" && Array.isArray(value.parts);
export const isMessages = (value: unknown): value is Message[] => Array.isArray(value) && value.every(isMessage);
const isChatItem = (value: unknown): boolean =>
  typeof value === "string" || isMessage(value) || (isObject(value) && isMessages(value.conversation));
const isChatInput = (value: unknown): value is ChatInput => [value].flat().every(isChatItem);

export const isRequest = (input: ChatInput): input is AgentRequest | AgentResponse =>
  isObject(input) && "conversation" in input;
export const itemsOf = (input: ChatInput): ChatItem[] => (Array.isArray(input) ? input : [input]);

/** Branches began with the same conversation, which is told once. */
export function conversationOf(input: ChatInput): Message[] {
  const all: Message[] = [];
  for (const item of itemsOf(input))
    all.push(...(isRequest(item) ? unheard(all, item.conversation) : toMessages(item)));
  return all;
}

const objectWith = (properties: JsonObject) => ({ type: "object", properties, required: Object.keys(properties) });
const MESSAGE = objectWith({ role: { type: "string" }, parts: { type: "array" } });
const MESSAGES = { type: "array", items: MESSAGE };
const ITEMS = [{ type: "string" }, MESSAGE, objectWith({ conversation: MESSAGES })];
const CHAT = { title: "ChatInput", anyOf: [...ITEMS, { type: "array", items: { anyOf: ITEMS } }] };
const NOT_CHAT = { issues: [{ message: "expected text, chat messages or an agent's response" }] };

/** As an executor's `input`, it gives the handler a list of messages. At the start, it makes the workflow a chat. */
export const chatMessages = plainSchema<ChatInput, Message[]>(CHAT, (value) =>
  isChatInput(value) ? { value: conversationOf(value) } : NOT_CHAT,
);

export const chatInput = plainSchema<ChatInput>(CHAT, (value) => (isChatInput(value) ? { value } : NOT_CHAT));

export const responseJsonSchema = (value: JsonObject = {}): JsonObject => ({
  title: "AgentResponse",
  ...objectWith({
    executorId: { type: "string" },
    text: { type: "string" },
    value,
    messages: MESSAGES,
    conversation: MESSAGES,
  }),
});

export const isAgentResponse = (value: unknown): value is AgentResponse =>
  isObject(value) && typeof value.text === "string" && isMessages(value.messages) && isMessages(value.conversation);

export const checkResponse = (value: unknown) =>
  isAgentResponse(value) ? { value } : { issues: [{ message: "expected an agent's response" }] };

/** The `input` of an executor that follows an agent. */
export const agentResponse = plainSchema<AgentResponse>(responseJsonSchema(), checkResponse);

export const takesChat = ({ input }: Executor): boolean =>
  input !== undefined && jsonSchemaOf(input)?.title === CHAT.title;

/** Only what was said aloud. Tool calls and reasoning make sense to their own agent alone. */
export function spoken(messages: readonly Message[]): Message[] {
  return messages.flatMap(({ role, author, parts: all }) => {
    const parts = all.flatMap((part): Message["parts"] => {
      if (part.type === "text") return part.text ? [{ type: "text", text: part.text }] : [];
      return part.type === "file" ? [part] : [];
    });
    return parts.length > 0 ? [{ role, parts, ...(author && { author }) }] : [];
  });
}

/** The messages of `conversation` that follow what it shares with `heard`. */
export function unheard(heard: readonly Message[], conversation: Message[]): Message[] {
  const first = conversation.findIndex((message, index) => !isDeepStrictEqual(message, heard[index]));
  return first < 0 ? [] : conversation.slice(first);
}

/** A model takes assistant messages for its own words, and some refuse to follow one. So others speak as users. */
export function asHeardBy(agentName: string, message: Message): Message {
  if (message.role !== "assistant" || !message.author || message.author === agentName) return message;
  const files = message.parts.filter((part) => part.type === "file");
  return { role: "user", parts: [{ type: "text", text: `${message.author}: ${textOf(message)}` }, ...files] };
}
