import { CHAT_QUESTION, type ChatQuestion } from "../../protocol/chat-question.ts";
import { isObject } from "../../protocol/json.ts";
import type { Message } from "../../protocol/message.ts";
import { plainSchema } from "../schema.ts";

/** A person's next message: text, which may be empty, or a message with attachments. */
export type ChatAnswer = string | Message;

function isUserPart(part: unknown): boolean {
  if (!isObject(part)) return false;
  if (part.type === "text") return typeof part.text === "string";
  const hasSource = part.url === undefined ? typeof part.data === "string" : /^https?:/i.test(String(part.url));
  return part.type === "file" && typeof part.mediaType === "string" && hasSource;
}

/** An answer may come from a visitor, who must not speak as the system. */
const isUserMessage = (value: unknown): value is Message =>
  isObject(value) && value.role === "user" && Array.isArray(value.parts) && value.parts.every(isUserPart);

/** Its JSON Schema names only the text, which is all that a form can ask for. */
export const chatAnswer = (kind: ChatQuestion, description: string) =>
  plainSchema<ChatAnswer | null | undefined, ChatAnswer>(
    { type: "string", description, default: "", [CHAT_QUESTION]: kind },
    (value) => {
      if (typeof (value ?? "") === "string") return { value: String(value ?? "").trim() };
      return isUserMessage(value) ? { value } : { issues: [{ message: "expected text or a user's message" }] };
    },
  );
