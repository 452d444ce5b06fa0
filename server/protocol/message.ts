import type { Failure } from "./failure.ts";
import type { JsonObject } from "./json.ts";

/** What a provider needs back with a part on the next request, such as a reasoning signature. */
export type ProviderData = Record<string, JsonObject>;

export interface TextPart {
  type: "text";
  text: string;
  providerData?: ProviderData;
}

export interface ReasoningPart {
  type: "reasoning";
  text: string;
  providerData?: ProviderData;
}

/** An image or a document: either `data` in base64, or a `url` that the provider fetches. */
export interface FilePart {
  type: "file";
  mediaType: string;
  data?: string;
  url?: string;
  filename?: string;
}

export interface ToolCall {
  type: "tool_call";
  id: string;
  name: string;
  /** The text that the model wrote, which may not be valid JSON. */
  arguments: string;
  providerData?: ProviderData;
}

export interface ToolResult {
  type: "tool_result";
  /** The id of the call. */
  id: string;
  name: string;
  output: string;
  isError?: boolean;
  /** The cause, for the developer. The model sees only `output`. */
  error?: Failure;
}

export type Part = TextPart | ReasoningPart | FilePart | ToolCall | ToolResult;

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  parts: Part[];
  /** The agent that wrote it. */
  author?: string;
}

export const textMessage = (role: Message["role"], text: string): Message => ({
  role,
  parts: [{ type: "text", text }],
});

export const textOf = (message: Message): string =>
  message.parts.map((part) => (part.type === "text" ? part.text : "")).join("");

export const toolCallsOf = (message: Message | undefined): ToolCall[] =>
  message?.parts.filter((part) => part.type === "tool_call") ?? [];
