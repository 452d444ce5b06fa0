import { randomUUID } from "node:crypto";
import { CHECKPOINT_VERSION, type CheckpointBody, type CheckpointReason, withBody } from "../../protocol/checkpoint.ts";
import { toFailure } from "../../protocol/failure.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { andThen, attempt, type MaybeAsync } from "../maybe-async.ts";
import { nowMs } from "../telemetry/clock.ts";
import { toSaved } from "./envelope.ts";
import type { WorkflowScope } from "./scope.ts";

/** Where a run puts its checkpoints. To resume by id it needs `load` too. */
export interface CheckpointSink {
  save(checkpoint: SavedCheckpoint): MaybeAsync<void>;
  load?(id: string): MaybeAsync<SavedCheckpoint | undefined>;
}

export class CheckpointError extends Error {
  override name = "CheckpointError";
}

/** Saves a run's progress. Each checkpoint holds the queue, and otherwise only what changed since its parent. */
export class Checkpointer {
  /** Something has happened since the last checkpoint. */
  #isBehind: boolean;
  #lastWarning?: string;

  constructor(
    private readonly scope: WorkflowScope,
    private readonly sink: CheckpointSink | undefined,
    /** The checkpoints so far, root first. New ones are added. */
    private readonly chain: SavedCheckpoint[],
    /** Fields that the next checkpoint must hold and later ones inherit. */
    private header: Partial<CheckpointBody> | undefined,
  ) {
    this.#isBehind = header !== undefined;
  }

  /** A failure only warns: what it would have saved goes into the next checkpoint. */
  take(reason: CheckpointReason): MaybeAsync<void> {
    this.#isBehind = true;
    if (!this.sink) return;
    const { cycle, emit, state } = this.scope;
    return attempt(
      () => this.#save(reason),
      () => {},
      (error) => {
        const failure = toFailure(error);
        const problem = `No checkpoint was saved after superstep ${state.superstep}.`;
        cycle.log("WARN", `${problem} ${cycle.describe(failure)}`);
        if (failure.message !== this.#lastWarning) emit({ type: "warning", message: `${problem} ${failure.message}` });
        this.#lastWarning = failure.message;
      },
    );
  }

  /** A pause without a checkpoint could never be resumed, so here a failure ends the run. */
  async takeForPause(): Promise<void> {
    try {
      if (this.#isBehind) await this.#save("superstep");
    } catch (cause) {
      const message = `The run cannot pause, because it cannot save a checkpoint. ${toFailure(cause).message}`;
      throw new CheckpointError(message, { cause });
    }
  }

  #save(reason: CheckpointReason): MaybeAsync<void> {
    const { graph, state, cycle } = this.scope;
    const checkpoint = withBody(
      { id: randomUUID(), parentId: this.chain.at(-1)?.id, superstep: state.superstep },
      {
        version: CHECKPOINT_VERSION,
        reason,
        workflow: graph.name,
        at: nowMs(),
        queue: state.queue.map(toSaved),
        changes: state.changes(),
        ...this.header,
      },
    );
    return andThen(this.sink?.save(checkpoint), () => {
      this.chain.push(checkpoint);
      state.markSaved();
      this.header = undefined;
      this.#isBehind = false;
      cycle.log("INFO", `Saved checkpoint ${checkpoint.id}`);
    });
  }
}
