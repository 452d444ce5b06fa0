// What the server and an entity's worker say to each other about a run.
import type { DebugCommand, JobDebug } from "./debug.ts";
import type { EntityInfo, ToolInfo } from "./entity.ts";
import type { RunEvent, RunInput } from "./events.ts";
import type { Failure } from "./failure.ts";
import type { Json, JsonObject } from "./json.ts";
import type { Message } from "./message.ts";
import type { ModelCall } from "./requests.ts";
import type { Signal } from "./telemetry.ts";

/** State that a run can go on from. The body is the entity's own; it may hold only what changed since its parent. */
export interface SavedCheckpoint {
  id: string;
  parentId?: string;
  superstep: number;
  body: Json;
}

export interface ToolRun {
  name: string;
  arguments: JsonObject;
}

/** One cycle of a run: from its start, or from where it paused. */
export interface Job {
  runId: string;
  conversationId: string;
  /** Absent when the run goes on from a checkpoint. */
  input?: RunInput;
  /** Earlier messages of the conversation. On resuming, the run's own messages come last. */
  history: Message[];
  /** The checkpoint to go on from comes last, after its ancestors. */
  checkpoints?: SavedCheckpoint[];
  answers?: Record<string, Json>;
  modelCall?: ModelCall;
  /** Runs this tool in place of the entity. */
  tool?: ToolRun;
  /** Absent without tracing. The parent is the caller's span, from `traceparent`. */
  trace?: { traceId: string; parentSpanId?: string };
  /** Absent unless the run is a replay, or was started by the developer in the web app. */
  debug?: JobDebug;
}

export type Outcome =
  { status: "paused" | "completed" | "cancelled" } | { status: "failed" | "interrupted"; error: Failure };

/** What a run did since its last report. */
export interface RunProgress {
  events: RunEvent[];
  checkpoints: SavedCheckpoint[];
  /** Comes once, last. */
  outcome?: Outcome;
}

/** Why a job would be refused. */
export interface Objection {
  message: string;
  field?: string;
}

export interface CaptureOptions {
  /** False under `ENABLE_SENSITIVE_DATA=false`. */
  showsContent: boolean;
  /** True under `ENABLE_SENSITIVE_DATA=true`. */
  forwardsContent: boolean;
  /** The signals that the server sends on. */
  forwards?: Signal[];
}

export type ToWorker =
  | /** `file` is the bundle that was built from `source`. */ {
      type: "load";
      file: string;
      source?: string;
      env: Record<string, string>;
      capture?: CaptureOptions;
      inspectPort?: number;
    }
  | { type: "check"; job: Job }
  | { type: "listTools" }
  | { type: "start"; job: Job }
  | { type: "cancel"; runId: string }
  | { type: "debug"; runId: string; command: DebugCommand }
  | { type: "close" };

export type FromWorker<Report> =
  | { type: "loaded"; info: EntityInfo; warnings: string[] }
  | /** Loading failed, or later nothing caught an error. The worker is of no more use. */ {
      type: "broken";
      error: Failure;
    }
  | /** Checks are answered in the order in which they were asked. */ { type: "checked"; objection?: Objection }
  | { type: "tools"; tools?: ToolInfo[]; error?: Failure }
  | { type: "reports"; reports: Report[]; isEarly: boolean }
  | /** Its runs have ended, and it is calling cleanup hooks. */ { type: "cleaning" }
  | { type: "closed" };
