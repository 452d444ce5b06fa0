import type { ForkRun } from "../protocol/checkpoint.ts";
import type { RunEvent } from "../protocol/events.ts";
import type { Store } from "../store/store.ts";
import { forkOf, inputOfFork, requireChain } from "./checkpoint-view.ts";
import type { Cycle, Runs, StartRequest } from "./runs.ts";

/** Starts a run from another's checkpoint. Unless given a conversation, it gets its own, and so outlives the original. */
export function forkCheckpoint(
  runs: Runs,
  store: Store,
  parentRunId: string,
  request: ForkRun,
  place: Pick<StartRequest, "conversationId" | "api"> = {},
): Promise<Cycle> {
  const parent = runs.get(parentRunId);
  const checkpoint = forkOf(requireChain(store.runs.checkpoints(parent), request.checkpointId), request.edits);
  const [started] = store.runs.events(parent) as (RunEvent & { type: "run_started" })[];
  const history = place.conversationId ? [] : store.conversations.historyBefore(parent.conversationId, parentRunId);
  return runs.start({
    ...place,
    entityId: parent.entityId,
    input: inputOfFork(started.input, checkpoint),
    marks: { parentRunId, interactive: true },
    from: { checkpoint, history },
  });
}
