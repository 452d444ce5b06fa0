import type { Item, ItemOf } from "../../../server/protocol/run-view.ts";

/** An item with its position in the run, which never changes. */
export interface Entry<Of extends Item = Item> {
  key: number;
  item: Of;
}

export interface Step extends Entry<ItemOf<"step">> {
  /** What the executor said and did during this visit. */
  entries: Entry[];
}

/** Parallel executors interleave in the log. This puts each item under its step, and leaves out front what matters most. */
export function arrange(items: Item[]): { steps: Step[]; entries: Entry[] } {
  const steps: Step[] = [];
  const entries: Entry[] = [];
  const current = new Map<string | undefined, Step>();
  items.forEach((item, key) => {
    if (item.kind === "step") {
      const step = { key, item, entries: [] };
      steps.push(step);
      current.set(item.executorId, step);
    } else {
      const step = standsAlone(item) ? undefined : current.get(item.executorId);
      (step?.entries ?? entries).push({ key, item });
    }
  });
  return { steps, entries };
}

const standsAlone = (item: Item) =>
  item.kind === "warning" ||
  (item.kind === "output" && !item.intermediate) ||
  (item.kind === "request" && item.answer === undefined);
