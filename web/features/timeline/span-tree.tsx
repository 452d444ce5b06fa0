import { useVirtualizer } from "@tanstack/react-virtual";
import { type MouseEvent, useDeferredValue, useEffect, useMemo } from "react";
import { intervalOf } from "../../../server/trace/intervals.ts";
import { followersOf } from "../../../server/trace/links.ts";
import { selfTimeOf } from "../../../server/trace/time.ts";
import { formatCost } from "../../ui/format.ts";
import { selectSpan } from "../debug/selected-span.ts";
import type { Columns } from "./columns.ts";
import { onTreeKey } from "./keys.ts";
import { paintRows, ROW_HEIGHT } from "./paint-rows.ts";
import { rowElementId, SpanRow } from "./span-row.tsx";
import { TrackCanvas } from "./track-canvas.tsx";
import { useFollowEnd } from "./use-follow-end.ts";
import { useGestures } from "./use-gestures.ts";
import type { TimelineState } from "./use-timeline.ts";
import { isSearch } from "./visible-rows.ts";

const OVERSCAN = 8;
const FEW_ROWS = 20;

/** The rows near the view, and one canvas of their bars that scrolls with them. */
export function SpanTree({ state, columns }: { state: TimelineState; columns: Columns }) {
  const { trace, rows, selected, viewport, collapsed, critical, scroller } = state;
  const { tree, waits, usage, failures, costs } = trace;
  const virtualizer = useVirtualizer({
    count: rows.nodes.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: OVERSCAN,
  });
  const isRunning = trace.totals.endMs === undefined;
  // The first screenful of a stored trace is rendered in slices, so that opening it is no long task.
  const hasOpened = useDeferredValue(rows.nodes.length > 0);
  const items = hasOpened || isRunning || rows.nodes.length <= FEW_ROWS ? virtualizer.getVirtualItems() : [];
  const first = items[0]?.index ?? 0;
  const viewHeight = virtualizer.scrollRect?.height ?? 0;
  const followers = useMemo(() => (selected ? followersOf(tree, selected) : []), [tree, selected]);
  const onScroll = useFollowEnd(scroller, rows.nodes.length, isRunning, selected !== undefined);
  const onPointerDown = useGestures(scroller, viewport);

  const selectedAt = selected && rows.nodes[rows.rowOf[selected.index]] === selected ? rows.rowOf[selected.index] : -1;
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows that arrive above the selection must not pull the view
  useEffect(() => {
    if (selectedAt >= 0) virtualizer.scrollToIndex(selectedAt);
  }, [selected?.row.id, selectedAt >= 0, state.matches]);

  function onClick({ target, detail }: MouseEvent) {
    const position = (target as Element).closest<HTMLElement>("[role=treeitem]")?.dataset.position;
    const node = rows.nodes[Number(position)];
    if (!node) return;
    if (rows.isBranch[node.index] && (target as Element).closest("[data-toggle]")) state.toggle(node);
    else if (detail === 2) viewport.zoomTo(intervalOf(node.row, Date.now()));
    else selectSpan(tree, node);
  }

  const isActiveMounted = selected && selectedAt >= first && selectedAt < first + items.length;
  return (
    <div
      ref={scroller}
      role="tree"
      aria-label="Spans"
      aria-activedescendant={isActiveMounted ? rowElementId(selected.row.id) : undefined}
      tabIndex={0}
      onKeyDown={(event) => onTreeKey(event, state)}
      onClick={onClick}
      onScroll={onScroll}
      onPointerDown={onPointerDown}
      className="group/tree min-h-0 flex-1 touch-pan-y select-none overflow-x-hidden overflow-y-auto [scrollbar-gutter:stable] aria-[activedescendant]:outline-none"
    >
      <div className="relative overflow-clip" style={{ height: rows.nodes.length * ROW_HEIGHT, minHeight: "100%" }}>
        {items.map(({ index: position }) => {
          const node = rows.nodes[position];
          const { row } = node;
          const cost = costs?.[node.index];
          return (
            <SpanRow
              key={row.id}
              {...{ row, position, columns }}
              depth={node.depth}
              isExpanded={rows.isBranch[node.index] ? !collapsed.has(row.id) : undefined}
              isSelected={node === selected}
              isContext={isSearch(state.filter) && !state.matches(row)}
              errorsBelow={failures.below[node.index]}
              inputTokens={usage.get(node)?.inputTokens}
              outputTokens={usage.get(node)?.outputTokens}
              cost={cost && formatCost(cost)}
              selfMs={columns.self > 0 && row.endMs !== undefined ? selfTimeOf(node, row.endMs) : undefined}
            />
          );
        })}
        <TrackCanvas
          isUrgent
          viewport={viewport}
          width={columns.track}
          height={viewHeight + (2 * OVERSCAN + 2) * ROW_HEIGHT}
          paint={(brush) => paintRows(brush, { tree, rows, first, waits, selected, followers, critical })}
          style={{ top: first * ROW_HEIGHT, left: columns.labels }}
          className="pointer-events-none absolute"
        />
      </div>
    </div>
  );
}
