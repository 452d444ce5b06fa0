import type { HumanRequest } from "./events.ts";
import type { ItemOf } from "./run-view.ts";

/**
 * A keyword in an answer's schema. It says that the answer is the user's next message to an agent, and what an empty
 * one means: it ends the conversation after a `reply`, and approves after a `review`.
 */
export const CHAT_QUESTION = "x-chat";
export type ChatQuestion = "reply" | "review";

export const chatQuestionOf = (request: HumanRequest): ChatQuestion | undefined =>
  request.kind === "input" ? (request.schema[CHAT_QUESTION] as ChatQuestion | undefined) : undefined;

/** What the user said to an agent by answering, if anything. */
export const wordsIn = ({ request, answer }: ItemOf<"request">): string | undefined =>
  (chatQuestionOf(request) && typeof answer === "string" && answer.trim()) || undefined;
