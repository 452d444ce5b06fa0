import type { ReactNode } from "react";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { selectSpan } from "../debug/selected-span.ts";
import { SpanIcon, SpanName } from "./span-label.tsx";

export const LIST_ROW =
  "-mx-1.5 flex min-h-6.5 items-center gap-1.5 rounded-md px-1.5 text-left text-xs hover:bg-hover";

/** A line that selects a span. Its children stand at the right. */
export function SpanLink({ tree, node, children }: { tree: SpanTree; node: SpanNode; children?: ReactNode }) {
  // Among several agents, a call's name alone does not say whose it is.
  const isCall = node.row.category === "model" || node.row.category === "tool";
  const caller = isCall && node.depth > 1 && node.parent?.row.subject;
  return (
    <button type="button" className={LIST_ROW} onClick={() => selectSpan(tree, node)}>
      <SpanIcon row={node.row} />
      <SpanName row={node.row} /> {caller && <span className="shrink-3 truncate text-faint">in {caller} </span>}
      <span className="ml-auto shrink-0 text-muted tabular-nums">{children}</span>
    </button>
  );
}
