// The three things that a run is started with: what to do, where, and for whom.
import type { ApiCall, RunEvent, RunInput } from "../protocol/events.ts";
import type { Message } from "../protocol/message.ts";
import type { Run } from "../protocol/run.ts";
import type { Job, SavedCheckpoint } from "../protocol/worker.ts";

export interface Task extends Pick<Job, "modelCall" | "tool"> {
  entityId: string;
  input: RunInput;
  basis?: Basis;
}

/** What a replay, a fork or a rerun is made from. */
export interface Basis extends Pick<Run, "origin"> {
  /** Absent for a recording from a file. */
  parent?: Run;
  /** Follows `run_started` in its log. */
  opening?: RunEvent & { type: "replay_started" | "run_forked" };
  /** The run goes on from here, and only shows its input. */
  checkpoint?: SavedCheckpoint;
}

/** A conversation's id, or what a new one begins with. That is stored with the run, so a refusal leaves nothing. */
export type Place = string | { id?: string; history: Message[] };

export interface Caller extends Pick<Run, "interactive"> {
  /** In user mode. */
  visitor?: string;
  traceParent?: Job["trace"];
  api?: ApiCall;
}
