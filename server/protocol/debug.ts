// Replays, forks and breakpoints, as the browser, the server and a worker speak of them.
import type { Breakpoint, CallEdit, Release, ReplayOptions } from "./debug-requests.ts";
import type { Failure } from "./failure.ts";
import type { Json } from "./json.ts";
import { describeCall, type RecordedCall, type RecordedError, type RecordedRequest } from "./recording.ts";
import type { Short } from "./short-requests.ts";

export type { Breakpoint, CallEdit, Release, ReplayOptions };

/** What the debugger adds to spans. */
export const DEBUG_TAGS = {
  /** Model and tool spans that were answered from a recording (bool). */
  REPLAYED: "devui.replayed",
  /** Model and tool spans that were answered by hand, at a breakpoint or in a fork (bool). */
  INJECTED: "devui.injected",
  /** The id of the span's `Difference`. */
  DIFFERS: "devui.differs",
  /** Time stopped at a breakpoint (bool). */
  WAITING: "devui.waiting",
} as const;

/** What a replay needs of a call and the conventions lack. Recorded for the panel only, and only where it applies. */
export const REPLAY_ATTRIBUTES = {
  OUTPUT_SCHEMA: "devui.output_schema",
  /** A JSON list with an entry for each part of the reply. */
  PROVIDER_DATA: "devui.provider_data",
  /** A `RecordedError`, as JSON. */
  ERROR: "devui.error",
  /** Whether a tool returned text, where the text alone would mislead (bool). */
  RESULT_IS_TEXT: "devui.result_is_text",
  /** A `CallEdit` of the request or the arguments, made at a breakpoint, as JSON. */
  EDIT: "devui.edit",
  /** On the span of a stop: an `Amendment`, as JSON. */
  AMENDMENT: "devui.amendment",
} as const;

/** What a person made of a call whose span had ended. With neither a result nor an error, it was tried again. */
export interface Amendment {
  /** Absent for a model call. */
  toolCallId?: string;
  /** Set alone, where an executor's message was edited or it was made to fail. */
  executorId?: string;
  result?: Json;
  error?: RecordedError;
}

/** One edit that does what these do in turn. */
export function mergeEdits(first: CallEdit | undefined, second: CallEdit): CallEdit {
  return { ...first, ...second, ...(first?.texts && { texts: [...first.texts, ...(second.texts ?? [])] }) };
}

export type CallKind = "model" | "tool" | "executor";

/** A call as a person inspects and edits it, at a breakpoint or before a fork. */
export interface CallDetail {
  kind: CallKind;
  /** Of the agent, the tool or the executor. */
  name: string;
  request?: RecordedRequest;
  /** A tool's arguments, or an executor's message. */
  arguments?: Json;
  /** A tool's result, or the text of a reply. */
  result?: Json;
  /** The tools that a reply calls. */
  toolCalls?: Json[];
  error?: Failure;
}

export interface Stop extends CallDetail {
  id: string;
  when: Breakpoint["when"];
  /** In a workflow, the executor that the call is, or is part of. */
  executorId?: string;
  toolCallId?: string;
  /** Why the last edit was refused. */
  problem?: string;
}

/** A side is absent when it has no such field. */
export interface Change {
  field: string;
  recorded?: string;
  actual?: string;
}

export interface Difference {
  id: string;
  kind: RecordedCall["kind"];
  path: string;
  /** The recording has no such call. Otherwise `changes` holds what no earlier difference has said. */
  isUnrecorded?: boolean;
  /** Where user code sent a request to a model by itself. */
  url?: string;
  changes: Change[];
  action: ReplayOptions["onDifference"];
}

/** An edit for the live model requests on a path. A fork has its own, after those of the forks that it came from. */
export interface PathEdit {
  path: string;
  edit: CallEdit;
}

export interface ReplaySettings extends ReplayOptions {
  /** Makes it a fork: the recording ends at this call of the parent, and the run goes on live. */
  fork?: { spanId: string; edit: CallEdit; inForce: PathEdit[] };
  /** What comparisons ignore; see `Mask`. */
  mask?: string[];
}

export type DebugEvent =
  | { type: "replay_started"; settings: ReplaySettings }
  | /** The recorded call at this position is used up. */ { type: "call_matched"; index: number; isReplayed: boolean }
  | /** The call that this reused approval was for has been made. */ { type: "approval_spent"; question: Json }
  | { type: "call_differs"; difference: Difference }
  | /** The questions in `approved` were approved by the recording, not by a person. */ {
      type: "answers_reused";
      indices: number[];
      approved: Json[];
    }
  | { type: "call_stopped"; stop: Stop }
  | { type: "call_released"; id: string };

/** The debugger's part of a `RunView`. */
export interface DebugView {
  replay?: ReplaySettings;
  replayedCalls: number;
  differences: Difference[];
  /** Calls that wait at a breakpoint now. */
  stops: Stop[];
}

export function applyDebugEvent(
  view: DebugView = { replayedCalls: 0, differences: [], stops: [] },
  event: DebugEvent,
): DebugView {
  switch (event.type) {
    case "replay_started":
      return { ...view, replay: event.settings };
    case "call_matched":
      return { ...view, replayedCalls: view.replayedCalls + Number(event.isReplayed) };
    case "call_differs":
      return { ...view, differences: [...view.differences, event.difference] };
    case "answers_reused":
    case "approval_spent":
      return view;
    case "call_stopped":
      return { ...view, stops: [...view.stops, event.stop] };
    case "call_released":
      return { ...view, stops: view.stops.filter(({ id }) => id !== event.id) };
  }
}

/** Says what an unrecorded call was. */
export const describeUnrecorded = ({ kind, path, url }: Difference): string =>
  url
    ? `${path || "The entity"} calls a model by itself (${url}), which a recording cannot answer`
    : `The recording does not hold the ${describeCall({ kind, path })}`;

/** The difference at which a replay ended, if it did. */
export const stoppingDifference = (view: DebugView | undefined): Difference | undefined =>
  view?.differences.find(({ action }) => action === "stop");

/** A recorded call, with its position in the recording. */
export type PlannedCall = RecordedCall & { index: number };

/** One cycle of a replay, for the worker. */
export interface ReplayPlan extends ReplayOptions {
  /** Those that are left. */
  calls: Short<PlannedCall>[];
  /** See `answers_reused`. These calls never run for real. */
  approved: Json[];
  fork?: { inForce: PathEdit[] };
  /** An earlier cycle went on live. */
  isLive: boolean;
  mask?: string[];
}

export interface JobDebug {
  breakpoints?: Breakpoint[];
  replay?: ReplayPlan;
}

export type DebugCommand = { breakpoints: Breakpoint[] } | { stopId: string; release: Release };
