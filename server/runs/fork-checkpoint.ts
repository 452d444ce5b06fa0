import type { ForkRun } from "../protocol/checkpoint.ts";
import type { ApiCall, RunEvent } from "../protocol/events.ts";
import type { Store } from "../store/store.ts";
import { forkOf, inputOfFork, requireChain } from "./checkpoint-view.ts";
import type { Cycle, Runs } from "./runs.ts";

/** Starts a run from another's checkpoint. Unless given a conversation, it gets its own, and so outlives the original. */
export function forkCheckpoint(
  runs: Runs,
  store: Store,
  parentRunId: string,
  request: ForkRun,
  { conversationId, api }: { conversationId?: string; api?: ApiCall } = {},
): Promise<Cycle> {
  const parent = runs.get(parentRunId);
  const checkpoint = forkOf(requireChain(store.runs.checkpoints(parent), request.checkpointId), request.edits);
  const [started] = store.runs.events(parent) as (RunEvent & { type: "run_started" })[];
  return runs.start(
    { entityId: parent.entityId, input: inputOfFork(started.input, checkpoint), basis: { parent, checkpoint } },
    conversationId ?? { history: store.conversations.historyBefore(parent.conversationId, parentRunId) },
    { api, interactive: true },
  );
}
