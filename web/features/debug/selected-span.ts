import { useMemo } from "react";
import { DEVUI, PATH_SEPARATOR } from "../../../server/protocol/workflow.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { select, type Target, useNarrowedSpanId, useSelection } from "../../state/selection.ts";

/** An executor's name in events and in the graph. */
const pathOf = ({ tags }: SpanRow, executorId: unknown): string =>
  [tags?.[DEVUI.WORKFLOW_PATH], executorId].filter(Boolean).join(PATH_SEPARATOR);

const TARGET_TAGS = ["message.target_id", DEVUI.DELIVERED_TO, DEVUI.CONDITION_TARGETS, DEVUI.REFUSED_BY];

/** The span that stands for a target. Where several do, the latest. */
function spanOf({ byId, nodes }: SpanTree, target: Target): SpanNode | undefined {
  if (target.kind === "edge") {
    const leaving = nodes.filter(
      ({ row }) => row.tags?.["edge_group.type"] && pathOf(row, row.tags["message.source_id"]) === target.from,
    );
    const arrives = ({ row }: SpanNode) =>
      TARGET_TAGS.flatMap((tag) => row.tags?.[tag] ?? []).some((id) => pathOf(row, id) === target.to);
    return leaving.findLast(arrives) ?? leaving.at(-1);
  }
  if (target.kind === "span") return byId.get(target.id);
  return nodes.findLast(({ row }) =>
    target.kind === "toolCall"
      ? row.toolCallId === target.id
      : row.category === "executor" && pathOf(row, row.subject) === target.id,
  );
}

export function useSelectedSpan(tree: SpanTree): SpanNode | undefined {
  const { target } = useSelection();
  const narrowed = tree.byId.get(useNarrowedSpanId() ?? "");
  return useMemo(() => target && (narrowed ?? spanOf(tree, target)), [tree, target, narrowed]);
}

/** Selects a tool's span as its call, where that names it, so that the chat marks it too. */
export function selectSpan(tree: SpanTree, node: SpanNode): void {
  const { id, toolCallId } = node.row;
  const call = toolCallId && ({ kind: "toolCall", id: toolCallId } as const);
  select(call && spanOf(tree, call) === node ? call : { kind: "span", id });
}
