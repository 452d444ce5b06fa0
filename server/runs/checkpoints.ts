import type { SavedCheckpoint } from "../protocol/worker.ts";

/** The checkpoint with this id, by default the latest, after its ancestors. */
export function chainTo(checkpoints: SavedCheckpoint[], id = checkpoints.at(-1)?.id): SavedCheckpoint[] {
  const byId = new Map<string | undefined, SavedCheckpoint>(
    checkpoints.map((checkpoint) => [checkpoint.id, checkpoint]),
  );
  const chain: SavedCheckpoint[] = [];
  for (let link = byId.get(id); link; link = byId.get(link.parentId)) chain.push(link);
  return chain.reverse();
}
