import type { SpanNode } from "../tree.ts";
import type { Activity } from "./activity.ts";

/** Where a span is on the graph: the edges that it routed, or else the innermost executor around it. */
export function locateSpan(span: SpanNode, { visits, deliveries }: Activity): { path?: string; edgeKeys: string[] } {
  const edgeKeys = [...deliveries].flatMap(([key, own]) =>
    own.some(({ row }) => row.id === span.row.id) ? [key] : [],
  );
  if (edgeKeys.length > 0) return { edgeKeys };
  for (let around: SpanNode | undefined = span; around; around = around.parent) {
    const { id, category } = around.row;
    if (category !== "executor") continue;
    for (const [path, own] of visits) if (own.some(({ row }) => row?.id === id)) return { path, edgeKeys };
  }
  return { edgeKeys };
}
