import { context } from "@opentelemetry/api";
import type { EntityInfo } from "../../protocol/entity.ts";
import type { HumanRequest, RunEvent, RunInput, WorkflowEvent } from "../../protocol/events.ts";
import { messagesOf } from "../../protocol/history.ts";
import type { Json } from "../../protocol/json.ts";
import type { Message } from "../../protocol/message.ts";
import { applyEvents, emptyRun } from "../../protocol/run-view.ts";
import type { Tool } from "../agent/tool.ts";
import type { Packages } from "../packages.ts";
import { panelOf } from "../telemetry/panel.ts";
import type { TurnTracing } from "./tracing.ts";

/** One stretch of a run, from its start or from a pause. */
export interface DriverTurn {
  /** What the entity is called here. */
  name: string;
  /** Earlier messages, in which every call has its result. */
  history: Message[];
  /** Absent when the run goes on from a pause. */
  input?: RunInput;
  /** The `state` of the last pause, and an answer to each of its requests. */
  resume?: { state: Json; answers: Record<string, Json> };
  /** Absent in a workflow, where several steps share the conversation. */
  conversationId?: string;
  /** Set in a workflow. */
  stepId?: string;
  signal: AbortSignal;
  emit(event: WorkflowEvent<Json>): void;
  /** Absent when nothing is traced, or the driver has no spans. */
  tracing?: TurnTracing;
}

export interface Pause {
  requests: HumanRequest[];
  /** All that another process needs to go on. */
  state: Json;
}

export interface Ending {
  pause?: Pause;
  /** The result as data, where there is more to it than text. */
  value?: unknown;
}

/** Runs an entity that was made with another framework. It keeps nothing between turns. */
export interface Driver {
  info: EntityInfo;
  /** Those that can be run alone. */
  tools: Tool[];
  /** The framework or its instrumentation makes spans. Otherwise each turn gets one agent span. */
  hasSpans?: boolean;
  /** Why it does not. */
  warning?: string;
  /** Throws if the value is not an input of the entity. */
  checkValue?(value: Json): Promise<void>;
  run(turn: DriverTurn): Promise<Ending>;
}

/** The conversation as the entity should see it. */
export const conversationOf = ({ history, input }: DriverTurn): Message[] =>
  input?.kind === "messages" ? [...history, ...input.messages] : history;

/** The replies among these events. */
export const repliesIn = (events: RunEvent[]): Message[] =>
  messagesOf({ ...applyEvents(emptyRun(), events), input: { kind: "messages", messages: [] } });

/** Without its instrumentation an entity still runs. */
export async function tracedBy(packages: Packages, companion: string): Promise<Pick<Driver, "hasSpans" | "warning">> {
  if (!packages.versionOf(companion)) {
    return { warning: `The timeline shows no model or tool calls without ${companion}. Run: npm install ${companion}` };
  }
  // Loaded later, it would show in the first turn's timeline as time that the agent took.
  if (panelOf(context.active())) await packages.load(companion);
  return { hasSpans: true };
}

export function unsupported(framework: string, version: string, supported: string, install: string): TypeError {
  return new TypeError(`${framework} ${version} is not supported; ${supported}. Run: npm install ${install}`);
}
