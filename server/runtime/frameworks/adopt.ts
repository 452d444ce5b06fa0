import { randomUUID } from "node:crypto";
import type { EntityInfo } from "../../protocol/entity.ts";
import { type AgentEvent, appendEvent, type RunEvent, type WorkflowEvent } from "../../protocol/events.ts";
import { closeCalls } from "../../protocol/history.ts";
import { type Json, type JsonObject, toText } from "../../protocol/json.ts";
import type { Message } from "../../protocol/message.ts";
import { applyEvents, emptyRun } from "../../protocol/run-view.ts";
import { toMessages } from "../agent/agent.ts";
import type { AgentInput, AgentRunOptions } from "../agent/options.ts";
import { type AgentResult, toResult } from "../agent/result.ts";
import { KIND } from "../entity.ts";
import { type Driver, type DriverTurn, type Ending, repliesIn } from "./driver.ts";
import { FOREIGN_KINDS, type Foreign, type Recognised, recognise } from "./recognise.ts";

const AGENT_EVENTS = new Set(["text_delta", "reasoning_delta", "file", "tool_call", "tool_result", "usage", "warning"]);

/** What a paused turn leaves in the history, in a part that no model sees. */
type Waiting = { state: Json; events: RunEvent[] };
const waitingIn = ({ parts: [part] }: Message) =>
  (part?.type === "reasoning" ? part.providerData?.devui : undefined) as Waiting | undefined;

/** Another framework's agent, with what a workflow or an orchestration needs of one of ours. */
export class AdoptedAgent {
  readonly [KIND] = "agent";
  readonly id: string;
  readonly name: string;
  #driver?: Promise<Driver>;

  constructor(
    readonly foreign: Recognised,
    readonly description?: string,
  ) {
    this.id = this.name = foreign.name ?? foreign.framework;
  }

  describe(): EntityInfo {
    return { kind: "agent", name: this.name, description: this.description, framework: this.foreign.framework };
  }

  async run(input: AgentInput, { history = [], answers, onEvent, signal }: AgentRunOptions = {}): Promise<AgentResult> {
    const fresh = toMessages(input);
    const waiting = answers && history.slice(-1).map(waitingIn)[0];
    // A turn that pauses adds its messages once it has ended, since a result must follow its call.
    const events = [...(waiting?.events ?? [])];
    const emit = (event: WorkflowEvent<Json>) => {
      const shown = event.type === "output" ? textDelta(event.data) : event;
      if (!AGENT_EVENTS.has(shown.type)) return;
      const own = { ...shown, author: this.name, executorId: undefined } as AgentEvent;
      appendEvent(events, own);
      onEvent?.(own);
    };
    const { pause, value } = await this.takeTurn({
      history: closeCalls(history.filter((message) => !waitingIn(message))),
      ...(waiting ? { resume: { state: waiting.state, answers } } : { input: { kind: "messages", messages: fresh } }),
      signal,
      emit,
    });

    const devui = {
      state: pause?.state,
      events: events.filter(({ type }) => type !== "usage"),
    } as unknown as JsonObject;
    const marker: Message = { role: "assistant", parts: [{ type: "reasoning", text: "", providerData: { devui } }] };
    const turn = {
      messages: pause ? [marker] : repliesIn(events),
      usage: applyEvents(emptyRun(), events).usage,
      requests: pause?.requests ?? [],
      pendingCalls: [],
    };
    const { text, history: all } = await toResult([...history, ...fresh], turn);
    return { ...turn, text, history: all, value };
  }

  async takeTurn(turn: Omit<DriverTurn, "name" | "signal"> & { signal?: AbortSignal }): Promise<Ending> {
    this.#driver ??= this.foreign.load();
    const [driver, { takeTurn }] = await Promise.all([this.#driver, import("./turn.ts")]);
    return takeTurn(driver, { ...turn, name: this.name, stepId: this.name });
  }
}

const textDelta = (data: Json): AgentEvent => ({ type: "text_delta", partId: randomUUID(), text: toText(data) });

/**
 * An AI SDK agent, an OpenAI Agents SDK agent, a LangGraph.js graph or a function, for use wherever an agent of ours
 * takes part in a workflow. A builder does this itself; call it to give a name or a description.
 */
export function adopt(
  entity: Foreign,
  { name, description }: { name?: string; description?: string } = {},
): AdoptedAgent {
  const foreign = recognise(entity);
  if (!foreign) throw new TypeError(`adopt() takes ${FOREIGN_KINDS}.`);
  return new AdoptedAgent({ ...foreign, name: name ?? foreign.name }, description);
}
