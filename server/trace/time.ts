import { DEBUG_TAGS } from "../protocol/debug.ts";
import type { RunEvent } from "../protocol/events.ts";
import { DEVUI } from "../protocol/workflow.ts";
import { endOf, type Interval, intervalOf, lengthOf, merge } from "./intervals.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** The time that none of a span's children cover. */
export function selfTimeOf({ row, children }: SpanNode, nowMs: number): number {
  const endMs = endOf(row, nowMs);
  let selfMs = 0;
  let atMs = row.startMs;
  for (const child of children) {
    if (child.row.startMs >= endMs) break;
    selfMs += Math.max(0, child.row.startMs - atMs);
    atMs = Math.max(atMs, endOf(child.row, nowMs));
  }
  return selfMs + Math.max(0, endMs - atMs);
}

/** When the run stood still for a person, in order. A wait that goes on ends at infinity. */
export function waitsOf({ roots, nodes }: SpanTree): Interval[] {
  const waits: Interval[] = [];
  const addGaps = (cycles: SpanNode[], isWait: (node: SpanNode) => unknown, lastEndMs: number) => {
    cycles.forEach((node, index) => {
      const { endMs } = node.row;
      if (endMs === undefined || !isWait(node)) return;
      waits.push({ startMs: endMs, endMs: cycles[index + 1]?.row.startMs ?? lastEndMs });
    });
  };
  const isPaused = ({ row }: SpanNode) => row.tags?.[DEVUI.PAUSED];

  addGaps(roots, isPaused, 0);
  for (const { row, children } of nodes) {
    if (row.category === "workflow" && row.name === "workflow.session") {
      const cycles = children.filter((child) => child.row.category === "workflow");
      addGaps(cycles, (cycle) => cycle !== cycles.at(-1) || isPaused(cycle), row.endMs ?? Infinity);
    }
    if (row.tags?.[DEBUG_TAGS.WAITING]) waits.push(intervalOf(row, Infinity));
  }
  return merge(waits);
}

/** The waits that a run's log tells of. Spans miss an agent's latest one, and all those of some frameworks. */
export function pausesOf(events: readonly RunEvent[]): Interval[] {
  const pauses: Interval[] = [];
  for (const event of events) {
    if (event.type !== "run_halted" && event.type !== "run_resumed") continue;
    const last = pauses.at(-1);
    if (last?.endMs === Infinity) last.endMs = event.at;
    if (event.type === "run_halted" && event.status === "paused") pauses.push({ startMs: event.at, endMs: Infinity });
  }
  return pauses;
}

export type TimeSplit = Record<"model" | "tools" | "waiting" | "other", number>;

/**
 * Gives each moment of a trace to one activity, so the parts add up to its duration. Waiting goes before the model,
 * and the model before tools: a model call inside a tool is the model's time.
 */
export function splitTime(tree: SpanTree, { startMs, endMs }: Interval, allWaits = waitsOf(tree)): TimeSplit {
  const spansOf = (category: string) =>
    tree.nodes.filter(({ row }) => row.category === category).map(({ row }) => intervalOf(row, endMs));
  const waits = merge(allWaits.map((wait) => ({ ...wait, endMs: Math.min(wait.endMs, endMs) })));
  const withModel = merge(waits.concat(spansOf("model")));
  const withTools = merge(withModel.concat(spansOf("tool")));
  const [waiting, upToModel, upToTools] = [waits, withModel, withTools].map(lengthOf);
  return {
    model: upToModel - waiting,
    tools: upToTools - upToModel,
    waiting,
    other: Math.max(0, endMs - startMs - upToTools),
  };
}
