import type { ApiCall } from "../../protocol/events.ts";
import type { Json } from "../../protocol/json.ts";
import { detailOf } from "../../runs/checkpoint-view.ts";
import { forkCheckpoint } from "../../runs/fork-checkpoint.ts";
import type { Cycle } from "../../runs/runs.ts";
import type { Services } from "../services.ts";
import { nothingWaitsFor, waitsFor } from "./answers.ts";
import { CheckpointItems } from "./checkpoint-items.ts";
import { finishedResponse } from "./cycles.ts";

interface FromCheckpoint {
  conversationId: string;
  checkpointId: string;
  answers: Map<string, Json>;
  api: ApiCall;
}

/** Goes on from a checkpoint, in a new run unless its own still waits for these answers. */
export async function fromCheckpoint(request: FromCheckpoint, services: Services): Promise<Cycle> {
  const { conversationId, answers, api } = request;
  const { runs, store, catalog } = services;
  const { run, chain } = new CheckpointItems(conversationId, store).find(request.checkpointId, "checkpoint_id");
  const answer = (runId: string) => runs.answer(runId, Object.fromEntries(answers), { api });
  if (waitsFor(run, answers, store)) return answer(run.id);

  const { id: checkpointId, requests } = detailOf(chain);
  for (const id of answers.keys()) if (!requests.some((pending) => pending.id === id)) throw nothingWaitsFor(id);
  // Runs of a form stand side by side in a conversation. A chat has one history, so its fork needs another.
  const { info } = await catalog.acquire(run.entityId);
  const place = info.inputSchema ? { conversationId } : {};
  const fork = await forkCheckpoint(runs, store, run.id, { checkpointId }, { ...place, api });
  if (answers.size === 0) return fork;
  await finishedResponse(fork, services);
  return answer(fork.run.id);
}
