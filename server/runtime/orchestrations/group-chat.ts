import type { Message } from "../../protocol/message.ts";
import type { MaybeAsync } from "../maybe-async.ts";
import type { AgentLike } from "../workflow/agent-executor.ts";
import { chatMessages } from "../workflow/conversation.ts";
import { defineExecutor, type ExecutorContext, idOf, type StepRef } from "../workflow/executor.ts";
import { WorkflowBuildError } from "../workflow/graph.ts";
import {
  checkParticipants,
  consult,
  objectIn,
  type Review,
  rosterOf,
  seat,
  seatNamed,
  star,
  type Team,
  type TeamOptions,
  type Termination,
} from "./team.ts";

export interface GroupChatState {
  /** From 0. */
  round: number;
  participants: string[];
  conversation: Message[];
}

export interface GroupChatOptions extends TeamOptions {
  participants: AgentLike[];
  /** Chooses the next speaker: a function, or an agent, which may also end the chat. */
  selectSpeaker: ((state: GroupChatState) => MaybeAsync<StepRef>) | AgentLike;
  maxRounds?: number;
  until?: Termination;
  review?: Review;
}

type Choice = { speaker: string } | { closing: string };

/** An orchestrator gives the word to one participant at a time. The state `conversation` holds what was said. */
export function groupChat({
  participants,
  selectSpeaker,
  maxRounds,
  until,
  review,
  ...options
}: GroupChatOptions): Team {
  checkParticipants("groupChat", participants);
  if (!selectSpeaker)
    throw new WorkflowBuildError("STRUCTURE", "groupChat() needs selectSpeaker: a function or an agent.");
  const seats = seat(participants, review);
  const names = seats.map(({ id }) => id);

  async function choose(round: number, conversation: Message[], ctx: ExecutorContext): Promise<Choice> {
    if (await until?.(conversation)) return { closing: "The group chat has reached its goal." };
    if (maxRounds !== undefined && round >= maxRounds)
      return { closing: `The group chat ended after ${round} rounds.` };
    if (typeof selectSpeaker === "function") {
      return { speaker: idOf((await selectSpeaker({ round, participants: [...names], conversation })) ?? "") };
    }
    const prompt =
      `Decide who speaks next, or end the conversation. The participants:\n${rosterOf(seats)}\n\nAnswer with JSON alone: ` +
      '{"terminate": boolean, "reason": string, "next_speaker": string or null, "final_message": string or null}';
    const decision = objectIn(await consult(selectSpeaker, conversation, prompt, ctx));
    if (!decision)
      throw new TypeError(`"${selectSpeaker.name}" was asked for the next speaker, and did not answer with JSON.`);
    const name = String(decision.next_speaker);
    if (decision.terminate !== true) return { speaker: seatNamed(seats, name)?.id ?? name };
    return { closing: String(decision.final_message || decision.reason || "The group chat has ended.") };
  }

  const orchestrator = defineExecutor({
    id: "orchestrator",
    type: "GroupChatOrchestrator",
    input: chatMessages,
    async run(conversation: Message[], ctx) {
      const round = ctx.ownState.get("round", 0);
      ctx.state.set("conversation", conversation);
      const choice = await choose(round, conversation, ctx);
      if ("closing" in choice) return ctx.output(choice.closing);
      if (!names.includes(choice.speaker)) {
        throw new RangeError(`"${choice.speaker}" was chosen to speak, but the participants are ${names.join(", ")}.`);
      }
      ctx.ownState.set("round", round + 1);
      ctx.emit("group_chat", { round_index: round, participant_name: choice.speaker });
      ctx.send({ conversation }, { to: choice.speaker });
    },
  });
  return star(orchestrator, seats, options, maxRounds);
}
