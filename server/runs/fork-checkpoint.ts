import type { CheckpointDetail, ForkRun } from "../protocol/checkpoint.ts";
import type { ApiCall, RunEvent } from "../protocol/events.ts";
import { applyEvents, emptyRun, type Item } from "../protocol/run-view.ts";
import type { Store } from "../store/store.ts";
import { detailOf, forkOf, inputOfFork, requireChain } from "./checkpoint-view.ts";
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
  const events = store.runs.events(parent);
  const { input } = events[0] as RunEvent & { type: "run_started" };
  const isChat = input.kind === "messages" && !conversationId;
  const earlier = isChat ? itemsBefore(detailOf([checkpoint]), events) : [];
  const basis = { parent, checkpoint, opening: { type: "run_forked", earlier } as const };
  return runs.start(
    { entityId: parent.entityId, input: inputOfFork(input, checkpoint), basis },
    conversationId ?? { history: store.conversations.historyBefore(parent.conversationId, parentRunId) },
    { api, interactive: true },
  );
}

/** The fork asks its open questions again, and an answer in its queue may have been edited. */
function itemsBefore({ superstep, requests, messages }: CheckpointDetail, events: RunEvent[]): Item[] {
  const next = events.findIndex((event) => event.type === "superstep_started" && event.superstep > superstep);
  const { items } = applyEvents(emptyRun(), next < 0 ? events : events.slice(0, next));
  return items.flatMap((item): Item | [] => {
    if (item.kind !== "request") return item;
    if (requests.some(({ id }) => id === item.request.id)) return [];
    const queued = messages.find(({ requestId }) => requestId === item.request.id);
    return queued ? { ...item, answer: queued.data } : item;
  });
}
