import type { EntityInfo } from "../../protocol/entity.ts";
import type { RunEvent } from "../../protocol/events.ts";
import type { Job, SavedCheckpoint } from "../../protocol/worker.ts";
import type { Tool } from "../../runtime/agent/tool.ts";
import type { TelemetryOptions } from "../../runtime/telemetry/telemetry.ts";

export interface JobContext {
  signal: AbortSignal;
  /** The event must be JSON data already. */
  emit(event: RunEvent): void;
  saveCheckpoint(checkpoint: SavedCheckpoint): void;
}

/** An entity, whatever it is built with, as the worker drives it. It keeps nothing between jobs. */
export interface Adapter {
  info: EntityInfo;
  warnings?: string[];
  /** Every tool, which may mean connecting to its server. */
  listTools?(): Promise<Tool[]>;
  /** What holds for a tool that is run alone. */
  telemetry?: TelemetryOptions;
  /** Throws if the job's input, answers or checkpoint do not fit. It runs before anything is stored. */
  check?(job: Job): Promise<void>;
  /** Throws when the run fails or is cancelled. */
  run(job: Job, context: JobContext): Promise<"completed" | "paused">;
}
