import { useDeferredValue, useEffect, useMemo, useState } from "react";
import { criticalPath } from "../../../server/trace/critical-path.ts";
import type { Interval } from "../../../server/trace/intervals.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { type OpenTrace, wholeOf } from "../debug/open-trace.ts";
import { foldsOf } from "./time-scale.ts";
import { Viewport } from "./viewport.ts";
import { DEFAULT_FILTER, matcherOf, visibleRows } from "./visible-rows.ts";

export type TimelineState = ReturnType<typeof useTimeline>;

/** What the user has folded, filtered and zoomed to, and the rows that leaves. */
export function useTimeline(trace: OpenTrace, selected: SpanNode | undefined) {
  const { tree, totals, waits } = trace;
  const [viewport] = useState(() => new Viewport());
  const [filter, setFilter] = useState(DEFAULT_FILTER);
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const [foldsWaits, setFoldsWaits] = useState(true);
  const [showsCritical, setShowsCritical] = useState(false);

  const applied = useDeferredValue(filter);
  const matches = useMemo(() => matcherOf(applied), [applied]);
  const pinned = selected && !matches(selected.row) ? selected : undefined;
  const rows = useMemo(() => visibleRows(tree, matches, collapsed, pinned), [tree, matches, collapsed, pinned]);

  const folds = useMemo(() => (foldsWaits ? foldsOf(tree, waits) : []), [tree, waits, foldsWaits]);
  viewport.extent = { startMs: totals.startMs, endMs: totals.endMs, folds };

  const critical = useMemo(() => {
    if (!showsCritical) return undefined;
    const byNode = new Map<SpanNode | undefined, Interval[]>();
    for (const segment of criticalPath(tree, wholeOf(totals))) {
      if (!byNode.get(segment.node)?.push(segment)) byNode.set(segment.node, [segment]);
    }
    return byNode;
  }, [tree, totals, showsCritical]);

  // A span that is selected from elsewhere opens its ancestors.
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new selection does, not a new tree
  useEffect(() => {
    const next = new Set(collapsed);
    for (let node = selected?.parent; node; node = node.parent) next.delete(node.row.id);
    if (next.size < collapsed.size) setCollapsed(next);
  }, [selected?.row.id]);

  return {
    ...{ trace, selected, viewport, rows, matches, critical, filter, collapsed, foldsWaits, setFoldsWaits },
    toggleCritical: () => setShowsCritical(!showsCritical),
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
    expandAll: () => setCollapsed(new Set()),
    /** Keeps the roots open, since one closed row would say nothing. */
    collapseAll: () =>
      setCollapsed(
        new Set(tree.nodes.filter((node) => node.parent && node.children.length > 0).map(({ row }) => row.id)),
      ),
  };
}
