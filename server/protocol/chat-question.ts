import type { HumanRequest } from "./events.ts";
import { isObject, type Json } from "./json.ts";
import { type Message, textMessage, textOf } from "./message.ts";
import type { ItemOf } from "./run-view.ts";

/**
 * A keyword in an answer's schema. It says that the answer is the user's next message to an agent, and what an empty
 * one means: it ends the conversation after a `reply`, and approves after a `review`.
 */
export const CHAT_QUESTION = "x-chat";
export type ChatQuestion = "reply" | "review";

export const chatQuestionOf = (request: HumanRequest): ChatQuestion | undefined =>
  request.kind === "input" ? (request.schema[CHAT_QUESTION] as ChatQuestion | undefined) : undefined;

/** The question that the next message answers. With several open, it would be unclear which. */
export const questionForMessage = ([request, ...others]: HumanRequest[]): HumanRequest | undefined =>
  request && others.length === 0 && chatQuestionOf(request) ? request : undefined;

/** Text, or with attachments the whole message. Undefined for a transcript, which is no reply. */
export function toChatAnswer(messages: Message[]): Json | undefined {
  if (messages.some(({ role }) => role === "assistant" || role === "tool")) return undefined;
  const parts = messages.flatMap((message) => message.parts);
  const hasFiles = parts.some(({ type }) => type === "file");
  return hasFiles ? ({ role: "user", parts } as unknown as Json) : messages.map(textOf).join("\n\n");
}

/** What the user said to an agent by answering, if anything. */
export function replyIn({ request, answer }: ItemOf<"request">): Message | undefined {
  if (!chatQuestionOf(request)) return undefined;
  if (typeof answer === "string") return answer.trim() ? textMessage("user", answer.trim()) : undefined;
  return isObject(answer) && Array.isArray(answer.parts) ? (answer as unknown as Message) : undefined;
}
