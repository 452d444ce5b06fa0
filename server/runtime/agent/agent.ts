import { randomUUID } from "node:crypto";
import { context } from "@opentelemetry/api";
import type { EntityInfo } from "../../protocol/entity.ts";
import type { AgentEvent } from "../../protocol/events.ts";
import { openCalls } from "../../protocol/history.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { type Message, type Part, textMessage } from "../../protocol/message.ts";
import { untilAborted, withOwnSignal } from "../abort.ts";
import { KIND, nextStepId } from "../entity.ts";
import { OFFLINE_PROVIDER } from "../models/offline.ts";
import { identify } from "../models/providers.ts";
import { type RunStream, streamRun } from "../run-stream.ts";
import { type OutputOf, requireJsonSchema, type Schema, ValidationError } from "../schema.ts";
import { Telemetry } from "../telemetry/telemetry.ts";
import { type AgentToolOptions, agentTool } from "./agent-tool.ts";
import { addAmbient } from "./ambient.ts";
import { AGENT_PROVIDER, MessageRecorder, settingsAttributes, usageAttributes } from "./gen-ai.ts";
import { emptyTurn, runLoop, type Turn } from "./loop.ts";
import { type AgentCall, runHooks } from "./middleware.ts";
import { type AgentInput, type AgentOptions, type AgentRunOptions, checkAgentOptions } from "./options.ts";
import { type AgentResult, toResult } from "./result.ts";
import type { RunScope } from "./scope.ts";
import { definitionOf, infoOf, type Tool } from "./tool.ts";
import { checkToolNames, isSource, resolveTools } from "./tool-source.ts";
import { Transcript } from "./transcript.ts";

/** An immutable definition. Each run has its own state, so any number can go on at once. */
export class Agent<Output extends Schema = Schema> {
  readonly [KIND] = "agent";
  readonly id: string;
  readonly name: string;
  /** Its id in a workflow. */
  readonly stepId: string;
  readonly options: Readonly<AgentOptions<Output>>;

  constructor(options: AgentOptions<Output>) {
    this.options = Object.freeze({ ...options });
    this.id = options.id ?? options.name ?? randomUUID();
    this.name = options.name ?? this.id;
    this.stepId = options.name ?? options.id ?? nextStepId("agent");
    checkAgentOptions(this.name, options);
    // A wrong model or schema is reported where the agent is written, not at its first run.
    this.describe();
    checkToolNames(this.name, this.#ownTools);
  }

  async run(input: AgentInput, options: AgentRunOptions = {}): Promise<AgentResult<OutputOf<Output>>> {
    const fresh = toMessages(input);
    const before = [...(options.history ?? []), ...fresh];
    const waiting = openCalls(before).map(({ id }) => id);
    const unknown = Object.keys(options.answers ?? {}).find((id) => !waiting.includes(id));
    if (unknown) throw new ValidationError(`No call with the id "${unknown}" is waiting for approval.`, unknown);

    const telemetry = new Telemetry(this.options.telemetry);
    const turn = await withOwnSignal(options.signal, (signal) =>
      context.with(telemetry.context, () =>
        this.#runThroughMiddleware(before, fresh, telemetry, { ...options, signal }),
      ),
    );
    return toResult(before, turn, this.options.output);
  }

  stream(input: AgentInput, options: AgentRunOptions = {}): RunStream<AgentEvent, AgentResult<OutputOf<Output>>> {
    return streamRun(options, (streaming) => this.run(input, streaming));
  }

  /** This agent as a tool for another. Each call is a conversation of its own. */
  asTool(options?: AgentToolOptions): Tool {
    return agentTool(this, options);
  }

  describe(): EntityInfo {
    const { name, description, instructions, starters, model, tools = [], middleware = [] } = this.options;
    const { provider, id } = identify(model);
    return {
      kind: "agent",
      name,
      description,
      starters,
      offlineModel: provider === OFFLINE_PROVIDER,
      instructions,
      model: `${provider}/${id}`,
      tools: this.#ownTools.map(infoOf),
      toolSources: tools.some(isSource) ? tools.filter(isSource).map((source) => source.name) : undefined,
      outputSchema: this.#outputSchema,
      middleware: middleware.map((entry, index) => entry.name ?? `middleware ${index + 1}`),
    };
  }

  get #ownTools(): Tool[] {
    return this.options.tools?.flatMap((entry) => (isSource(entry) ? [] : [entry])) ?? [];
  }

  get #outputSchema(): JsonObject | undefined {
    return this.options.output && requireJsonSchema(this.options.output, `The output of "${this.name}"`);
  }

  async #runThroughMiddleware(
    before: Message[],
    fresh: Message[],
    telemetry: Telemetry,
    { signal, onEvent, conversationId, answers = {}, ...overrides }: AgentRunOptions & { signal: AbortSignal },
  ): Promise<Turn> {
    const middleware = addAmbient(
      [...(this.options.middleware ?? []), ...(overrides.middleware ?? [])],
      telemetry.context,
    );
    const transcript = middleware.length > 0 ? new Transcript() : undefined;
    const emit = (event: AgentEvent) => {
      if (signal.aborted) return;
      transcript?.add(event);
      onEvent?.({ ...event, author: this.name });
    };
    const call: AgentCall = {
      agentName: this.name,
      signal,
      messages: [...before],
      instructions: this.options.instructions,
      settings: { ...this.options.settings, ...overrides.settings },
    };
    const scope = { agentName: this.name, options: this.options, middleware, conversationId, signal, emit };
    await runHooks(middleware, "agent", call, async () => {
      // The span's input is what is new in this run, as the middleware left it.
      const input = fresh.length > 0 ? call.messages.slice(-fresh.length) : [];
      call.result = await this.#invoke(scope, telemetry, call, input, answers);
    });

    const turn = { ...emptyTurn(), ...call.result };
    for (const event of transcript?.corrections(turn.messages) ?? []) emit(event);
    for (const request of turn.requests) emit({ type: "request", request });
    return turn;
  }

  async #invoke(
    scope: Omit<RunScope, "invocation" | "tools">,
    telemetry: Telemetry,
    { messages, instructions, settings }: AgentCall,
    input: Message[],
    answers: Record<string, boolean>,
  ): Promise<Turn> {
    const { model, description, tools: entries = [] } = this.options;
    const invocation = telemetry.start(`invoke_agent ${this.name}`, {
      attributes: {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.provider.name": AGENT_PROVIDER,
        "gen_ai.agent.id": this.id,
        "gen_ai.agent.name": this.name,
        "gen_ai.agent.description": description,
        "gen_ai.conversation.id": scope.conversationId,
        "gen_ai.request.model": identify(model).id || "unknown",
        ...settingsAttributes(settings),
      },
    });
    const recorder = new MessageRecorder(invocation, "agent", AGENT_PROVIDER, this.options.telemetry);
    recorder.input(instructions, input);

    const turn = emptyTurn();
    const request = { model, instructions, messages, settings, outputSchema: this.#outputSchema };
    await invocation.run(
      async () => {
        const tools = await untilAborted(scope.signal, () => resolveTools(this.name, entries));
        const definitions = tools.map(definitionOf);
        if (tools.length > 0) {
          const text = JSON.stringify(definitions.map((tool) => ({ type: "function", ...tool })));
          invocation.span.setAttribute("gen_ai.tool.definitions", text);
        }
        await runLoop({ ...scope, invocation, tools }, { ...request, tools: definitions }, answers, turn);
      },
      () => {
        recorder.output(turn.messages, turn.finishReason);
        invocation.span.setAttributes({
          ...usageAttributes(turn.usage),
          "gen_ai.response.finish_reasons": turn.finishReason && [turn.finishReason],
          "devui.paused": turn.requests.length > 0 || undefined,
        });
      },
    );
    return turn;
  }
}

export function toMessages(input: AgentInput): Message[] {
  if (typeof input === "string") return [textMessage("user", input)];
  if (!Array.isArray(input)) return [input];
  return input.every((item) => "role" in item) ? input : [{ role: "user", parts: input as Part[] }];
}
