import type { DebugEvent } from "./debug.ts";
import type { Failure } from "./failure.ts";
import type { Json, JsonObject } from "./json.ts";
import type { FilePart, Message, ProviderData, ToolCall, ToolResult } from "./message.ts";
import type { Item } from "./run-view.ts";
import type { Usage } from "./usage.ts";

/** Who an event came from. `executorId` is set inside a workflow. */
export interface Source {
  author?: string;
  executorId?: string;
}

/** A question that pauses a run until it is answered, once. */
export type HumanRequest = Source & { id: string } & (
    | /** Answered with true or false. */ { kind: "approval"; call: ToolCall }
    | /** Answered with a value that fits `schema`, a JSON Schema. */ { kind: "input"; data: Json; schema: JsonObject }
  );

/** More of the text or reasoning part that `partId` names. The first delta opens the part. */
export interface Delta {
  type: "text_delta" | "reasoning_delta";
  partId: string;
  text: string;
  providerData?: ProviderData;
}

export type AgentEvent = Source &
  (
    | Delta
    | FilePart
    | ToolCall
    | ToolResult
    | /** One per model call. */ { type: "usage"; usage: Usage }
    | { type: "request"; request: HumanRequest }
    | { type: "warning"; message: string; cutOffBy?: "length" | "content_filter" }
    | /** Middleware changed what this source streamed since the run started or resumed. */ {
        type: "reply_replaced";
        messages: Message[];
      }
  );

/** `Data` is the live value in the library, and JSON in a run's log. */
export type WorkflowEvent<Data = unknown> =
  | AgentEvent
  | { type: "superstep_started" | "superstep_completed"; superstep: number }
  | { type: "executor_invoked"; executorId: string; data: Data }
  | { type: "executor_completed"; executorId: string; data: Data }
  | { type: "executor_failed"; executorId: string; error: Failure }
  | {
      type: "output" | "intermediate";
      executorId?: string;
      data: Data;
      /** It repeats what an agent has streamed, so a run's log leaves it out. */
      streamed?: boolean;
    }
  | { type: "custom"; executorId?: string; name: string; data: Data };

export type RunInput = { kind: "messages"; messages: Message[] } | { kind: "value"; value: Json };

/** How a cycle was asked for over `/v1/responses`. With it, the log alone gives the same Response again. */
export interface ApiCall {
  model?: string;
  metadata?: JsonObject;
  previousResponseId?: string;
  background?: boolean;
  /** The run is deleted as soon as its Response has been sent. */
  isThrowaway?: boolean;
}

export type HaltStatus = "paused" | "completed" | "failed" | "cancelled" | "interrupted";
export type RunStatus = "running" | HaltStatus;

/**
 * An entry in a run's log; its number is its position, from 1. A run is one or more cycles. Each opens with
 * `run_started` or `run_resumed` and closes with `run_halted`. Times are Unix milliseconds.
 */
export type RunEvent =
  | WorkflowEvent<Json>
  | DebugEvent
  | { type: "run_started"; at: number; input: RunInput; api?: ApiCall }
  | /** It goes on from another run's checkpoint. `earlier` is what a chat showed until then. */ {
      type: "run_forked";
      earlier: Item[];
    }
  | { type: "run_resumed"; at: number; answers: Record<string, Json>; api?: ApiCall }
  | /** What this agent has just streamed is an output of the workflow. */ {
      type: "output_streamed";
      executorId?: string;
    }
  | { type: "run_halted"; at: number; status: HaltStatus; error?: Failure };

export const isDelta = <E extends { type: string }>(event: E): event is E & Delta =>
  event.type === "text_delta" || event.type === "reasoning_delta";

/** Adds an event to a list, where a delta joins the one before it if both are of one part. */
export function appendEvent(events: RunEvent[], event: RunEvent): void {
  const last = events.at(-1);
  if (last && isDelta(last) && isDelta(event) && last.partId === event.partId) {
    last.text += event.text;
    last.providerData = event.providerData ?? last.providerData;
  } else events.push(isDelta(event) ? { ...event } : event);
}
