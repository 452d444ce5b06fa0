import { type Message, textMessage, textOf } from "../../protocol/message.ts";
import type { AgentLike } from "../workflow/agent-executor.ts";
import { type ChatAnswer, chatAnswer } from "../workflow/chat-answer.ts";
import { chatMessages, spoken } from "../workflow/conversation.ts";
import { defineExecutor, type ExecutorContext } from "../workflow/executor.ts";
import { WorkflowBuildError } from "../workflow/graph.ts";
import { ledgerIn, PROMPTS, type ProgressLedger } from "./magentic-manager.ts";
import { checkParticipants, consult, rosterOf, seat, seatNamed, star, type Team, type TeamOptions } from "./team.ts";

export interface MagenticOptions extends TeamOptions {
  participants: AgentLike[];
  /** Plans, picks each speaker and writes the final answer. */
  manager: AgentLike;
  /** Asks a person about each plan. An empty answer approves; any other has it revised. */
  reviewPlan?: boolean;
  /** Rounds without progress before the team starts over with a new plan. Default 3. */
  maxStalls?: number;
  maxRounds?: number;
  maxResets?: number;
}

const LEDGER_ATTEMPTS = 3;
const MAX_RESETS_IN_A_ROW = 3;
const EVENT = "magentic_orchestrator";

/** A manager plans a task, directs the participants, and plans again when they stall. */
export function magentic(options: MagenticOptions): Team {
  const { participants, manager, reviewPlan, maxStalls = 3, maxRounds, maxResets, ...rest } = options;
  checkParticipants("magentic", participants);
  if (!manager) throw new WorkflowBuildError("STRUCTURE", "magentic() needs a manager: the agent that plans.");
  const seats = seat(participants);
  const roster = rosterOf(seats);
  const fromManager = (text: string): Message => ({ ...textMessage("assistant", text), author: manager.name });
  const taskOf = (ctx: ExecutorContext) => ctx.ownState.get<Message[]>("task", []);
  const briefingOf = (ctx: ExecutorContext) => [
    ...taskOf(ctx),
    fromManager(`Facts:\n${ctx.ownState.get("facts")}\n\nPlan:\n${ctx.ownState.get("plan")}`),
  ];

  function count({ ownState }: ExecutorContext, key: string, step = 1): number {
    ownState.set(key, Math.max(0, ownState.get(key, 0) + step));
    return ownState.get(key, 0);
  }

  async function plan(known: Message[], prompt: string, ctx: ExecutorContext): Promise<void> {
    const type = ctx.ownState.has("plan") ? "replanned" : "plan_created";
    const facts = ctx.ownState.get("facts", "");
    const text = await consult(manager, [...known, fromManager(`Facts:\n${facts}`)], prompt, ctx);
    ctx.ownState.set("plan", text);
    ctx.emit(EVENT, { type, facts, plan: text });
    if (reviewPlan) ctx.request({ plan: text });
    else await direct(briefingOf(ctx), ctx);
  }

  async function startOver(conversation: Message[], ctx: ExecutorContext): Promise<void> {
    if (count(ctx, "resets") > (maxResets ?? Infinity))
      return ctx.output("The team is stuck and has used all its resets.");
    // A manager that never writes a usable ledger would otherwise spend tokens for ever within one superstep.
    if (count(ctx, "resetsInARow") > MAX_RESETS_IN_A_ROW) {
      throw new Error(
        `"${manager.name}" keeps planning and gives nobody anything to do. Check its replies in the trace.`,
      );
    }
    ctx.ownState.delete("stalls");
    ctx.send({ conversation: [], reset: true, respond: false });
    ctx.ownState.set("facts", await consult(manager, conversation, PROMPTS.newFacts, ctx));
    await plan(conversation, PROMPTS.newPlan(roster, "The plan did not work. Avoid what went wrong."), ctx);
  }

  async function assess(conversation: Message[], ctx: ExecutorContext): Promise<ProgressLedger | undefined> {
    for (let attempt = 0; attempt < LEDGER_ATTEMPTS; attempt++) {
      const ledger = ledgerIn(await consult(manager, conversation, PROMPTS.ledger(roster), ctx));
      if (ledger) return ledger;
    }
    return undefined;
  }

  async function direct(conversation: Message[], ctx: ExecutorContext): Promise<void> {
    if (count(ctx, "rounds") > (maxRounds ?? Infinity))
      return ctx.output(`The team did not finish in ${maxRounds} rounds.`);
    const ledger = await assess(conversation, ctx);
    if (ledger) ctx.emit(EVENT, { type: "progress_ledger_updated", ledger });
    const finish = async () => ctx.output(await consult(manager, conversation, PROMPTS.finalAnswer, ctx));
    if (ledger?.is_request_satisfied.answer) return finish();
    const isStalled = !ledger || ledger.is_in_loop.answer || !ledger.is_progress_being_made.answer;
    if (!ledger || count(ctx, "stalls", isStalled ? 1 : -1) > maxStalls) return startOver(conversation, ctx);

    const speaker = seatNamed(seats, ledger.next_speaker.answer);
    if (!speaker) {
      const message = `"${manager.name}" chose "${ledger.next_speaker.answer}", who is not in the team, so the work ends here.`;
      ctx.agentOptions.onEvent({ type: "warning", message });
      return finish();
    }
    ctx.send({ conversation: [...conversation, fromManager(ledger.instruction_or_question.answer)] }, { to: speaker });
  }

  const orchestrator = defineExecutor({
    id: "magentic_orchestrator",
    type: "MagenticOrchestrator",
    input: chatMessages,
    answer: chatAnswer("review", "Leave it empty to approve the plan, or say what to change"),
    async run(conversation: Message[], ctx) {
      ctx.ownState.delete("resetsInARow");
      if (ctx.ownState.has("task")) return direct(conversation, ctx);
      ctx.ownState.set("task", spoken(conversation));
      ctx.ownState.set("facts", await consult(manager, taskOf(ctx), PROMPTS.facts, ctx));
      await plan(taskOf(ctx), PROMPTS.plan(roster), ctx);
    },
    onAnswer(feedback: ChatAnswer, _request, ctx) {
      if (!feedback) return direct(briefingOf(ctx), ctx);
      // Its attachments belong to the task from now on, so the team sees them too.
      if (typeof feedback !== "string") ctx.ownState.set("task", [...taskOf(ctx), ...spoken([feedback])]);
      const words = typeof feedback === "string" ? feedback : textOf(feedback);
      return plan(briefingOf(ctx), PROMPTS.newPlan(roster, `The user wants the plan changed: ${words}`), ctx);
    },
  });
  return star(orchestrator, seats, rest, maxRounds);
}
