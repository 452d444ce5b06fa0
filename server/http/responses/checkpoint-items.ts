import { hash } from "node:crypto";
import { absorbParent, bodyOf } from "../../protocol/checkpoint.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { Run } from "../../protocol/run.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { detailOf, requireChain } from "../../runs/checkpoint-view.ts";
import type { Store } from "../../store/store.ts";
import { requestsOf } from "./answers.ts";
import type { Item } from "./shapes.ts";

const PREFIX = "checkpoint_";

export const isCheckpointItem = (itemId: string): boolean => itemId.startsWith(PREFIX);

/** Each checkpoint holds only what changed since the one before, so they are read in order. */
function itemsOf(run: Run, checkpoints: SavedCheckpoint[]): Item[] {
  const pending = new Set<string>();
  let name: string | undefined;
  let signatureHash: string | undefined;
  return checkpoints.map((checkpoint) => {
    const { version, reason, at, queue, changes, workflow, signature } = bodyOf(checkpoint);
    name = workflow ?? name;
    if (signature) signatureHash = hash("sha256", JSON.stringify(signature));
    for (const { area, key, set } of changes)
      if (area === "requests") pending[set === undefined ? "delete" : "add"](key);
    return {
      id: PREFIX + checkpoint.id,
      type: "checkpoint",
      status: "completed",
      checkpoint_id: checkpoint.id,
      workflow_id: run.entityId,
      workflow_name: name ?? run.entityId,
      timestamp: new Date(at).toISOString(),
      metadata: {
        run_id: run.id,
        reason,
        iteration_count: checkpoint.superstep,
        pending_hil_count: pending.size,
        has_pending_hil: pending.size > 0,
        message_count: queue.length,
        size_bytes: Buffer.byteLength(JSON.stringify(checkpoint)),
        version,
        graph_signature_hash: signatureHash,
      },
    };
  });
}

/** The checkpoints of a conversation's workflow runs, as items. They are for developers alone. */
export class CheckpointItems {
  constructor(
    private readonly conversationId: string,
    private readonly store: Store,
  ) {}

  /** From the run that holds the item `from`, a run at a time. */
  *list(order: "asc" | "desc", from?: string): Generator<Item> {
    const runs = this.store.runs.withCheckpoints(this.conversationId);
    if (order === "desc") runs.reverse();
    const first = from === undefined ? runs[0] : this.#runOf(from);
    for (const run of runs.slice(runs.findIndex(({ id }) => id === first?.id))) {
      const items = itemsOf(run, this.store.runs.checkpoints(run));
      yield* order === "asc" ? items : items.reverse();
    }
  }

  /** Takes the id of a checkpoint or of its item. */
  find(id: string, param?: string): { run: Run; chain: SavedCheckpoint[] } {
    const run = this.#runOf(id);
    if (run) return { run, chain: requireChain(this.store.runs.checkpoints(run), id.replace(PREFIX, "")) };
    throw new Refusal(404, "checkpoint_not_found", `This conversation has no checkpoint "${id}".`, param);
  }

  get(itemId: string): Item {
    const { run, chain } = this.find(itemId);
    const item = itemsOf(run, chain)[chain.length - 1];
    return { ...item, metadata: { ...(item.metadata as object), full_checkpoint: detailOf(chain) } };
  }

  /** The checkpoint after it takes over its changes. */
  delete(itemId: string): void {
    const { run, chain } = this.find(itemId);
    const doomed = chain[chain.length - 1];
    const all = this.store.runs.checkpoints(run);
    if (run.status === "running" || (run.status === "paused" && all.at(-1)?.id === doomed.id)) {
      throw new Refusal(409, "checkpoint_in_use", "Its run still needs this checkpoint. Let the run end first.");
    }
    const rest = all
      .filter(({ id }) => id !== doomed.id)
      .map((other) => (other.parentId === doomed.id ? absorbParent(other, doomed) : other));
    this.store.runs.replaceCheckpoints(run, rest);
  }

  summary() {
    const { count, latestSuperstep } = this.store.runs.checkpointTotals(this.conversationId);
    const pending = this.store.runs
      .unfinished(this.conversationId)
      .flatMap((run) => requestsOf(run, this.store)).length;
    return { count, latest_iteration: latestSuperstep ?? 0, has_pending_hil: pending > 0, pending_hil_count: pending };
  }

  #runOf(id: string): Run | undefined {
    return this.store.runs.withCheckpoints(this.conversationId, id.replace(PREFIX, ""))[0];
  }
}
