// What is decided about a request before a run is touched.
import type { Version } from "../catalog/entry.ts";
import { questionForMessage, toChatAnswer } from "../protocol/chat-question.ts";
import type { RunInput } from "../protocol/events.ts";
import { Refusal } from "../protocol/failure.ts";
import { isObject, type Json, toText } from "../protocol/json.ts";
import { textOf } from "../protocol/message.ts";
import type { Conversation } from "../protocol/run.ts";
import { pendingRequests, type RunView } from "../protocol/run-view.ts";
import type { Job } from "../protocol/worker.ts";
import { newConversationId } from "./ids.ts";

const TITLE_LENGTH = 120;
const SAYS_NOTHING = new Set(["", "[]", "{}", "true", "false"]);

export function newConversation(entityId?: string, metadata: Conversation["metadata"] = {}): Conversation {
  const now = Date.now();
  return { id: newConversationId(), entityId, title: "", createdAt: now, updatedAt: now, metadata };
}

function wordsOf(input: RunInput): string {
  if (input.kind === "value") {
    const fields = isObject(input.value) ? Object.values(input.value).map(toText) : [];
    return fields.filter((text) => !SAYS_NOTHING.has(text)).join(" · ") || toText(input.value);
  }
  const last = input.messages.at(-1);
  return last ? textOf(last) || (last.parts.find((part) => part.type === "file")?.filename ?? "") : "";
}

export function titleOf(input: RunInput): string {
  const start = wordsOf(input)
    .trimStart()
    .slice(0, 4 * TITLE_LENGTH)
    .replace(/\s+/g, " ");
  return [...start].slice(0, TITLE_LENGTH).join("");
}

/** Only the entity's own schema can judge a value. An agent takes any messages, and needs no round trip. */
export async function checkInput({ info, worker }: Version, job: Job): Promise<void> {
  if (info.kind !== "agent" || info.inputSchema || job.tool) return worker.check(job);
  if (job.input?.kind !== "messages")
    throw new Refusal(400, "invalid_input", "An agent takes text or messages.", "input");
}

/** The input as an answer, if the run waits for the user's next message. */
export function answersIn(input: RunInput, view: RunView): Record<string, Json> | undefined {
  const question = questionForMessage(pendingRequests(view));
  const answer = question && input.kind === "messages" ? toChatAnswer(input.messages) : undefined;
  return question && answer !== undefined ? { [question.id]: answer } : undefined;
}

export function checkAnswers(view: RunView, answers: Record<string, Json>): void {
  if (view.status !== "paused")
    throw new Refusal(409, "run_not_paused", `The run is ${view.status}, so it takes no answers.`);
  if (Object.keys(answers).length === 0)
    throw new Refusal(400, "invalid_answer", "Answer at least one request.", "answers");
  const pending = pendingRequests(view);
  for (const [id, answer] of Object.entries(answers)) {
    const request = pending.find((candidate) => candidate.id === id);
    if (!request)
      throw new Refusal(400, "unknown_request", `No request "${id}" is waiting. It may have been answered.`, id);
    if (request.kind === "approval" && typeof answer !== "boolean") {
      throw new Refusal(400, "invalid_answer", `The request "${id}" is an approval. Answer true or false.`, id);
    }
  }
}
