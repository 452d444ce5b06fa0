import { randomUUID } from "node:crypto";
import type { HumanRequest } from "../../protocol/events.ts";
import { closeCalls, errorResult, openCalls } from "../../protocol/history.ts";
import { type Message, type ToolCall, textMessage, textOf, toolCallsOf } from "../../protocol/message.ts";
import { eventsOf } from "../../protocol/run-view.ts";
import { addUsage, type Usage } from "../../protocol/usage.ts";
import type { FinishReason, ModelRequest } from "../models/model.ts";
import { PromptWriter } from "../models/prompt-writer.ts";
import { chat } from "./chat.ts";
import { Limits } from "./limits.ts";
import { runRound } from "./round.ts";
import type { RunScope } from "./scope.ts";

/** What one run of an agent produced. */
export interface Turn {
  /** The new messages. */
  messages: Message[];
  usage: Usage;
  finishReason?: FinishReason;
  /** Calls that wait for approval. Run again with `history` and `answers`. */
  requests: HumanRequest[];
  /** Calls to tools without `execute`. Run again with `history` and a tool message that holds their results. */
  pendingCalls: ToolCall[];
}

export const emptyTurn = (): Turn => ({ messages: [], usage: {}, requests: [], pendingCalls: [] });

const CUT_SHORT = {
  length: "The reply was cut off at the model's token limit. Raise settings.maxOutputTokens, or ask for less.",
  content_filter: "The provider's content filter stopped the reply.",
};

/** Asks the model and runs its calls until it answers. Fills in `turn`, which so keeps what came before a failure. */
export async function runLoop(
  scope: RunScope,
  request: ModelRequest,
  answers: Record<string, boolean>,
  turn: Turn,
): Promise<void> {
  const limits = new Limits(scope.options);
  const lastInput = request.messages.findLastIndex(({ role }) => role === "user");
  for (const { role, parts } of request.messages.slice(lastInput + 1)) {
    if (role === "tool") limits.restoreRound(parts.filter((part) => part.type === "tool_result"));
  }

  const prompts = new PromptWriter();
  let prompt: Message[] = [];
  /** How many of the turn's messages are in the prompt. */
  let prompted: number | undefined;
  let calls = openCalls(request.messages);
  // An answer is for one call. A later call must not pass on it, even under the same id.
  for (let decisions = answers; ; decisions = {}) {
    if (calls.length > 0) {
      const round = await runRound(scope, calls, decisions, limits);
      if (round.kind === "needsApproval") turn.requests = round.requests;
      if (round.kind === "forCaller") turn.pendingCalls = round.calls;
      if (round.kind !== "ran") return;
      turn.messages.push({ role: "tool", parts: round.results });
      limits.endRound(round.results);
      if (round.endsRun) return;
    }

    const limit = limits.reached;
    const asked = request.settings.toolChoice;
    const toolChoice = limit || asked === "none" ? "none" : limits.rounds === 0 ? asked : undefined;
    if (limit) reportLimit(scope, limit);
    // Later rounds add whole exchanges, so the earlier messages stay the same objects.
    const added = prompted === undefined ? [...request.messages, ...turn.messages] : turn.messages.slice(prompted);
    prompt = prompt.concat(closeCalls(added));
    prompted = turn.messages.length;
    const next: ModelRequest = { ...request, messages: [...prompt], settings: { ...request.settings, toolChoice } };
    const reply = await chat(scope, next, prompts);
    turn.usage = addUsage(turn.usage, reply.usage);
    const reason = reply.finishReason;
    turn.finishReason = reason;
    if (reason === "length" || reason === "content_filter")
      scope.emit({ type: "warning", message: CUT_SHORT[reason], cutOffBy: reason });
    if (reply.message.parts.length > 0) turn.messages.push(reply.message);

    calls = toolCallsOf(reply.message);
    if (toolChoice === "none") return endWithoutTools(scope, turn, reply.message, limit);
    if (calls.length === 0) return;
  }
}

function reportLimit({ invocation, emit }: RunScope, limit: string): void {
  invocation.span.setAttribute("devui.limit", limit);
  emit({ type: "warning", message: `The agent reached ${limit}, so the model was asked to answer without tools.` });
}

/** Some models call tools even when told not to. */
function endWithoutTools({ emit, agentName }: RunScope, turn: Turn, reply: Message, limit?: string): void {
  const added: Message[] = [];
  const parts = toolCallsOf(reply).map((call) => errorResult(call, "Tools are switched off."));
  if (parts.length > 0) added.push({ role: "tool", parts });
  if (limit && !textOf(reply)) {
    added.push({
      ...textMessage("assistant", "I reached my limit of tool calls before I had an answer."),
      author: agentName,
    });
  }
  turn.messages.push(...added);
  for (const event of eventsOf(added, randomUUID())) emit(event);
}
