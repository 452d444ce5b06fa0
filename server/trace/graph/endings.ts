import { DEVUI } from "../../protocol/workflow.ts";
import { numberAt } from "../span.ts";
import type { SpanNode } from "../tree.ts";
import { listNames } from "./explain.ts";
import type { GraphState } from "./state.ts";

/** What is amiss with an execution that halted without an error, in plain words. */
export function remarksOn({ row, children }: SpanNode, state: GraphState): string[] {
  const cycles = [row, ...children.map((child) => child.row)].filter(({ category }) => category === "workflow");
  if (row.endMs === undefined || row.error || cycles.at(-1)?.tags?.[DEVUI.PAUSED]) return [];
  const remarks = [...state.nodes].flatMap(([path, { awaited }]) =>
    awaited ? [`The run halted while the fan-in to ${listNames([path])} was waiting for ${listNames(awaited)}.`] : [],
  );
  // Only our own spans count outputs.
  const counts = cycles.flatMap(({ tags = {} }) => numberAt(tags, DEVUI.OUTPUT_COUNT) ?? []);
  const isSilent = counts.length > 0 && counts.every((count) => count === 0);
  return isSilent ? [...remarks, "The run finished with no output."] : remarks;
}
