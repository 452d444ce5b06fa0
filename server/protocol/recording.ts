// A run, reduced to what is needed to run it again without a model, and to judge the result.
import type { CallEdit } from "./debug-requests.ts";
import type { HumanRequest, RunInput, RunStatus } from "./events.ts";
import type { Failure } from "./failure.ts";
import { type Json, type JsonObject, tryParse } from "./json.ts";
import type { Message } from "./message.ts";

/** In the shape of the GenAI conventions, as spans hold it. */
export type RecordedMessage = { role: string; parts: JsonObject[] };

export interface RecordedRequest {
  /** `provider/model`. */
  model: string;
  instructions?: string;
  settings?: JsonObject;
  tools?: JsonObject[];
  outputSchema?: JsonObject;
  messages: RecordedMessage[];
}

export interface RecordedError extends Pick<Failure, "type" | "message"> {
  /** Such as `statusCode`. */
  fields?: JsonObject;
  cause?: RecordedError;
}

/**
 * A call is known by its `path`: the executors, agents and tool calls around it, such as `review/Editor`. Only calls
 * with the same path are told apart by their request and their order, so branches may finish in any order.
 */
export type RecordedCall = RecordedModelCall | RecordedToolCall;

export interface RecordedModelCall {
  kind: "model";
  path: string;
  request: RecordedRequest;
  /** What a person changed at a breakpoint to arrive at `request`. A replay changes it again. */
  edit?: CallEdit;
  /** After an error, what had arrived. */
  reply: JsonObject[];
  finishReason?: string;
  error?: RecordedError;
  /** A person wrote the reply or the error. */
  isEdited?: boolean;
}

export interface RecordedToolCall {
  kind: "tool";
  /** It ends with the tool's name and the call's id; see `toolStep`. */
  path: string;
  arguments: Json;
  /** As for a model call. */
  edit?: CallEdit;
  result?: Json;
  error?: RecordedError;
  /** A person wrote the result or the error, so it stands even where tools run for real. */
  isEdited?: boolean;
}

export interface RecordedAnswer {
  /** Answers that were given together share it. */
  round: number;
  executorId?: string;
  /** For an approval, `{ tool, id, arguments }`. */
  question: Json;
  kind: HumanRequest["kind"];
  answer: Json;
}

export interface Recording {
  /** The conversation before the run. */
  history: Message[];
  input: RunInput;
  /** In the order in which they started. */
  calls: RecordedCall[];
  answers: RecordedAnswer[];
  /** The executors of each superstep. */
  route: string[][];
  status: RunStatus;
  error?: RecordedError;
  /** The texts and outputs that a person saw. */
  output: Json[];
}

export const extendPath = (path: string, step: string): string => (path ? `${path}/${step}` : step);

/** An agent without a name gets a new id in each process, and so does its step in a workflow. */
export const namedStep = (name: string): string =>
  /^[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8}$/.test(name) ? "unnamed" : name;

export const toolStep = (name: string, callId: string): string => `${name}(${callId || "unknown"})`;

export const describeCall = ({ kind, path }: Pick<RecordedCall, "kind" | "path">): string => `${kind} call ${path}`;

export function questionOf(asked: HumanRequest): Json {
  if (asked.kind === "input") return asked.data;
  const { id, name, arguments: text } = asked.call;
  return { tool: name, id, arguments: tryParse(text) ?? text };
}

/** The settings that spans record, and the attribute of each. */
export const SETTING_ATTRIBUTES = {
  temperature: "gen_ai.request.temperature",
  topP: "gen_ai.request.top_p",
  topK: "gen_ai.request.top_k",
  frequencyPenalty: "gen_ai.request.frequency_penalty",
  presencePenalty: "gen_ai.request.presence_penalty",
  maxOutputTokens: "gen_ai.request.max_tokens",
  seed: "gen_ai.request.seed",
  stopSequences: "gen_ai.request.stop_sequences",
} as const;

export type SettingName = keyof typeof SETTING_ATTRIBUTES;

/** Undefined when none is set. */
export function collectSettings(read: (name: SettingName) => Json | undefined): JsonObject | undefined {
  const names = Object.keys(SETTING_ATTRIBUTES) as SettingName[];
  const entries = names.map((name) => [name, read(name)]).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
