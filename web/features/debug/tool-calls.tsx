import { CircleAlert, Wrench } from "lucide-react";
import { useMemo } from "react";
import type { ItemOf } from "../../../server/protocol/run-view.ts";
import { durationOf } from "../../../server/trace/intervals.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { select, useSelection } from "../../state/selection.ts";
import { useRun } from "../../state/use-run.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { formatDuration } from "../../ui/format.ts";
import { Elapsed } from "../inspector/span-label.tsx";
import type { OpenTrace } from "./open-trace.ts";
import { selectSpan, useSelectedSpan } from "./selected-span.ts";
import { toolItemsOf } from "./tool-items.ts";
import { VirtualList } from "./virtual-list.tsx";

/** A call that was refused has no span, and one in a received trace or a nested agent has no item in the run. */
interface Call {
  item?: ItemOf<"tool">;
  node?: SpanNode;
}

export function ToolCalls({ trace: { tree, run } }: { trace: OpenTrace }) {
  const { view } = useRun(run?.id);
  const { target } = useSelection();
  const selectedNode = useSelectedSpan(tree);
  const calls = useMemo((): Call[] => {
    const spans = tree.nodes.filter(({ row }) => row.category === "tool");
    const byCallId = new Map(spans.map((node) => [node.row.toolCallId, node]));
    const logged = toolItemsOf(view).map((item) => ({ item, node: byCallId.get(item.call.id) }));
    const matched = new Set(logged.map(({ node }) => node));
    return [...logged, ...spans.filter((node) => !matched.has(node)).map((node) => ({ node }))];
  }, [tree, view]);

  if (calls.length === 0) {
    return (
      <EmptyState icon={Wrench} title="No tool calls">
        When the model calls a tool, the call is listed here with its arguments and result.
      </EmptyState>
    );
  }
  const isSelected = ({ item, node }: Call) =>
    node ? node === selectedNode : target?.kind === "toolCall" && target.id === item?.call.id;
  const onSelect = (index: number) => {
    const { item, node } = calls[index];
    if (node) selectSpan(tree, node);
    else if (item) select({ kind: "toolCall", id: item.call.id });
  };
  return (
    <VirtualList label="Tool calls" count={calls.length} selected={calls.findIndex(isSelected)} onSelect={onSelect}>
      {(index) => <CallLine {...calls[index]} />}
    </VirtualList>
  );
}

function CallLine({ item, node }: Call) {
  const row = node?.row;
  const error = row?.error ?? item?.result?.error?.type;
  const state = !item?.result ? "no result" : item.result.isError && !error && "not run";
  return (
    <>
      {error ? (
        <CircleAlert role="img" aria-label="Failed" className="text-danger" />
      ) : (
        <Wrench className="text-tool" />
      )}
      <span className="max-w-1/2 shrink-0 truncate font-medium">{item?.call.name ?? row?.subject ?? row?.name}</span>
      <span className="flex-1 truncate font-mono text-2xs text-faint">
        {item?.call.arguments.slice(0, 300) ?? row?.toolCallId}
      </span>
      {error && <span className="max-w-1/3 shrink-0 truncate text-2xs text-danger">{error}</span>}
      <span className="shrink-0 text-2xs text-muted tabular-nums">
        {!row ? (
          state
        ) : row.endMs === undefined ? (
          <Elapsed sinceMs={row.startMs} />
        ) : (
          formatDuration(durationOf(row, 0))
        )}
      </span>
    </>
  );
}
