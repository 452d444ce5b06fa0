import { useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { criticalPath } from "../../../server/trace/critical-path.ts";
import { type Interval, intervalOf, merge } from "../../../server/trace/intervals.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { setParams, useParam } from "../../state/url.ts";
import { type OpenTrace, wholeOf } from "../debug/open-trace.ts";
import { ROW_HEIGHT } from "./paint-rows.ts";
import { foldsOf } from "./time-scale.ts";
import { Viewport } from "./viewport.ts";
import { DEFAULT_FILTER, matcherOf, visibleRows } from "./visible-rows.ts";

export type TimelineState = ReturnType<typeof useTimeline>;

/** What the user has folded, filtered and zoomed to, and the rows that leaves. */
export function useTimeline(trace: OpenTrace, selected: SpanNode | undefined) {
  const { tree, totals, waits } = trace;
  const [viewport] = useState(() => new Viewport());
  const scroller = useRef<HTMLDivElement>(null);
  const [filter, setFilter] = useState(DEFAULT_FILTER);
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [foldsWaits, setFoldsWaits] = useState(true);
  const showsCritical = useParam("critical") !== undefined;

  const applied = useDeferredValue(filter);
  const matches = useMemo(() => matcherOf(applied), [applied]);
  const pinned = selected && !matches(selected.row) ? selected : undefined;
  const rows = useMemo(() => visibleRows(tree, matches, collapsed, pinned), [tree, matches, collapsed, pinned]);

  const folds = useMemo(() => (foldsWaits ? foldsOf(tree, waits) : []), [tree, waits, foldsWaits]);
  viewport.extent = { startMs: totals.startMs, endMs: totals.endMs, folds };

  const path = useMemo(() => showsCritical && criticalPath(tree, wholeOf(totals)), [tree, totals, showsCritical]);
  const critical = useMemo(() => {
    if (!path) return undefined;
    // A collapsed row stands in for the spans inside it.
    const byRow = new Map<number, Interval[]>();
    for (const segment of path) {
      const position = segment.node ? rows.rowOf[segment.node.index] : -1;
      if (!byRow.get(position)?.push(segment)) byRow.set(position, [segment]);
    }
    return byRow;
  }, [path, rows]);

  // A span that is selected from elsewhere opens its ancestors.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new selection does, not a new tree
  useEffect(() => {
    const next = new Set(collapsed);
    for (let node = selected?.parent; node; node = node.parent) next.delete(node.row.id);
    if (next.size < collapsed.size) setCollapsed(next);
  }, [selected?.row.id]);

  return {
    ...{ trace, selected, scroller, viewport, rows, matches, critical, filter, collapsed, foldsWaits, setFoldsWaits },
    toggleCritical: () => setParams({ critical: showsCritical ? undefined : "1" }),
    changeFilter(changes: Partial<typeof filter>) {
      setFilter({ ...filter, ...changes });
      // A match must not stay out of sight in a collapsed branch.
      if (changes.query || changes.errorsOnly) setCollapsed(new Set());
    },
    toggle({ row }: SpanNode) {
      const next = new Set(collapsed);
      if (!next.delete(row.id)) next.add(row.id);
      setCollapsed(next);
    },
    zoomToRowsInView() {
      const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
      const inView = rows.nodes.slice(scrollTop / ROW_HEIGHT, (scrollTop + clientHeight) / ROW_HEIGHT + 1);
      // An open branch lasts until its last row, which may be far below.
      const leaves = inView.filter(({ index, row }) => !rows.isBranch[index] || collapsed.has(row.id));
      const covered = merge(leaves.map(({ row }) => intervalOf(row, Date.now())));
      const last = covered.at(-1);
      if (last) viewport.zoomTo({ startMs: covered[0].startMs, endMs: last.endMs });
    },
    expandAll: () => setCollapsed(new Set()),
    /** Keeps the roots open, since one closed row would say nothing. */
    collapseAll: () =>
      setCollapsed(
        new Set(tree.nodes.filter((node) => node.parent && node.children.length > 0).map(({ row }) => row.id)),
      ),
  };
}
