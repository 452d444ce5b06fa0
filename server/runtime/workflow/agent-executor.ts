import { randomUUID } from "node:crypto";
import { encode } from "../../protocol/codec.ts";
import { type Message, textMessage } from "../../protocol/message.ts";
import type { Agent } from "../agent/agent.ts";
import type { AgentResult } from "../agent/result.ts";
import type { MaybeAsync } from "../maybe-async.ts";
import { type OutputOf, plainSchema, type Schema } from "../schema.ts";
import { type ChatAnswer, chatAnswer } from "./chat-answer.ts";
import type { StepContext } from "./context.ts";
import {
  type AgentRequest,
  type AgentResponse,
  asHeardBy,
  type ChatInput,
  chatInput,
  checkResponse,
  conversationOf,
  isAgentResponse,
  isRequest,
  itemsOf,
  responseJsonSchema,
  spoken,
  unheard,
} from "./conversation.ts";
import { defineExecutor, type Executor, type ExecutorContext, idOf } from "./executor.ts";

/** All that a workflow needs of an agent. */
export type AgentLike<Output extends Schema = Schema> = Pick<Agent<Output>, "id" | "name" | "run" | "describe">;

export interface AgentExecutorOptions {
  /** Default: the agent's name. */
  id?: string;
  /** What it hears of an upstream agent's response: the whole conversation (default), the reply, or your choice. */
  context?: "full" | "last_agent" | ((response: AgentResponse) => Message[]);
  /** Asks a person after each reply. An empty answer approves it; any other makes the agent try again. */
  review?: boolean;
}

/** How an orchestration takes over from the default, which is to output each reply and send it on. */
export interface TurnHooks {
  /** Returns false to skip the turn. */
  beforeTurn?(conversation: Message[], ctx: ExecutorContext): MaybeAsync<boolean>;
  /** Returns words for the agent, if it should go on at once. */
  onReply?(response: AgentResponse, ctx: ExecutorContext, turn: AgentResult): Promise<string | undefined>;
}

const GO_ON = textMessage("user", "Go on.");

/** An agent as a step. A builder does this itself for a bare agent; call it to pass options. */
export function agentExecutor<Output extends Schema>(
  agent: AgentLike<Output>,
  options: AgentExecutorOptions = {},
): Executor<ChatInput, AgentResponse<OutputOf<Output>>> {
  return hookedAgentExecutor(agent, options, {});
}

/**
 * Its own state holds `heard`, the conversation as everyone knows it; `history`, the same as its model sees it; and,
 * while it waits for a person, `waiting`, `decisions`, `draft` and an `inbox` of the messages that came meanwhile.
 */
export function hookedAgentExecutor(agent: AgentLike, options: AgentExecutorOptions, hooks: TurnHooks): Executor {
  const { id = idOf(agent), context = "full", review } = options;
  const { description, offlineModel, outputSchema } = agent.describe();

  function remember({ ownState }: ExecutorContext, key: string, items: unknown[]): void {
    ownState.set(key, [...ownState.get<unknown[]>(key, []), ...items]);
  }

  function newsIn(input: ChatInput, heard: Message[]): Message[] {
    const items = itemsOf(input);
    if (!items.some(isRequest)) return conversationOf(input);
    const areResponses = items.every(isAgentResponse);
    if (areResponses && context !== "full") {
      return items.flatMap((response) => (context === "last_agent" ? response.messages : context(response)));
    }
    const conversation = conversationOf(input);
    const news = unheard(heard, conversation);
    // The very same words again are a new question.
    return news.length > 0 || !areResponses ? news : conversation.slice(-1);
  }

  async function hear(input: ChatInput, ctx: ExecutorContext): Promise<void> {
    const { ownState } = ctx;
    if (ownState.has("waiting") || ownState.has("draft")) return remember(ctx, "inbox", [input]);
    const { reset, respond = true } = isRequest(input) ? (input as AgentRequest) : ({} as AgentRequest);
    if (reset) for (const key of ["heard", "history"]) ownState.delete(key);
    const news = spoken(newsIn(input, ownState.get("heard", [])));
    remember(ctx, "heard", news);
    remember(
      ctx,
      "history",
      news.map((message) => asHeardBy(agent.name, message)),
    );
    if (!respond) return;
    if ((await hooks.beforeTurn?.(ownState.get("heard", []), ctx)) ?? true) await speak(ctx);
  }

  async function speak(ctx: ExecutorContext, answers?: Record<string, boolean>): Promise<void> {
    const { ownState } = ctx;
    // Asked to speak twice in a row. Some models refuse to follow their own words, and others only continue them.
    if (!answers && ownState.get<Message[]>("history", []).at(-1)?.role === "assistant")
      remember(ctx, "history", [GO_ON]);
    const history = structuredClone(ownState.get<Message[]>("history", []));
    // The agent's span shows as input what came since its last turn.
    const known = answers ? history.length : history.findLastIndex(({ role }) => role !== "user") + 1;
    const turn = await agent.run(history.slice(known), {
      ...ctx.agentOptions,
      history: history.slice(0, known),
      answers,
    });
    const messages = spoken(turn.messages);
    remember(ctx, "history", turn.messages);
    remember(ctx, "heard", messages);
    if (turn.pendingCalls.length > 0) {
      throw new TypeError(
        `"${id}" called "${turn.pendingCalls[0].name}", which needs an execute function in a workflow.`,
      );
    }
    if (turn.requests.length > 0) return askForDecisions(ctx as StepContext, turn);

    const conversation = ownState.get<Message[]>("heard", []);
    const response = { executorId: id, text: turn.text, value: undefined as unknown, messages, conversation };
    if (hooks.onReply) {
      const words = await hooks.onReply(response, ctx, turn);
      return words ? hear(words, ctx) : undefined;
    }
    response.value = turn.value;
    if (!review) return publish(response, ctx);
    ownState.set("draft", response);
    ctx.request({ agent: id, reply: response.text });
  }

  function askForDecisions(ctx: StepContext, { requests }: AgentResult): void {
    ctx.ownState.set("waiting", requests.length);
    for (const request of requests) {
      // Providers reuse call ids, and a request's id must be unique in the run.
      ctx.ask({
        request: { ...request, id: randomUUID(), executorId: ctx.path },
        data: encode({ callId: request.id }),
      });
    }
  }

  async function decide(callId: string, decision: boolean, ctx: ExecutorContext): Promise<void> {
    const { ownState } = ctx;
    remember(ctx, "decisions", [[callId, decision]]);
    const decisions = ownState.get<[string, boolean][]>("decisions", []);
    if (decisions.length < ownState.get("waiting", 0)) return;
    for (const key of ["waiting", "decisions"]) ownState.delete(key);
    await speak(ctx, Object.fromEntries(decisions));
  }

  async function onWords(answer: ChatAnswer, ctx: ExecutorContext): Promise<void> {
    const draft = ctx.ownState.get<AgentResponse>("draft");
    ctx.ownState.delete("draft");
    if (answer) await hear(answer, ctx);
    else if (draft) publish(draft, ctx);
  }

  function publish(response: AgentResponse, ctx: ExecutorContext): void {
    ctx.output(response, { streamed: true });
    ctx.send(response);
  }

  return defineExecutor({
    id,
    type: "AgentExecutor",
    description,
    offlineModel,
    input: chatInput,
    sends: hooks.onReply ? undefined : plainSchema(responseJsonSchema(outputSchema), checkResponse),
    answer: review
      ? chatAnswer("review", "Leave it empty to approve, or say what to change")
      : chatAnswer("reply", "Your reply, or nothing to end"),
    run: hear,
    async onAnswer(answer, { callId }, ctx) {
      await (callId === undefined ? onWords(answer, ctx) : decide(callId, answer, ctx));
      const inbox = ctx.ownState.get<ChatInput[]>("inbox", []);
      ctx.ownState.delete("inbox");
      for (const input of inbox) await hear(input, ctx);
    },
  });
}
