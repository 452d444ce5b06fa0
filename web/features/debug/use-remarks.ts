import { useMemo } from "react";
import { select } from "../../state/selection.ts";
import { useRun } from "../../state/use-run.ts";
import type { OpenTrace } from "./open-trace.ts";
import { selectSpan } from "./selected-span.ts";
import { toolItemsOf } from "./tool-items.ts";

export interface Remark {
  text: string;
  count: number;
  show(): void;
}

/** The trace's findings, and the run's tool calls that were refused before they got a span. */
export function useRemarks({ tree, findings, run }: OpenTrace): Remark[] {
  const { view } = useRun(run?.hadErrors ? run.id : undefined);
  return useMemo(() => {
    const failed = toolItemsOf(view).filter(({ result }) => result?.error);
    const traced = new Set(failed.length > 0 ? tree.nodes.map(({ row }) => row.toolCallId) : []);
    const refused = failed
      .filter(({ call }) => tree.nodes.length > 0 && !traced.has(call.id))
      .map(({ call, result }) => ({
        text: `A call to ${call.name} never ran: ${result?.error?.message}`,
        count: 1,
        show: () => select({ kind: "toolCall", id: call.id }),
      }));
    return [
      ...refused,
      ...findings.map(({ node, ...finding }) => ({ ...finding, show: () => selectSpan(tree, node) })),
    ];
  }, [tree, findings, view]);
}
