import type { KeyboardEvent } from "react";
import { intervalOf } from "../../../server/trace/intervals.ts";
import { followersOf, senderOf, sourcesOf } from "../../../server/trace/links.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { select } from "../../state/selection.ts";
import { selectSpan } from "../debug/selected-span.ts";
import type { TimelineState } from "./use-timeline.ts";

const PAGE = 10;

export const SHORTCUTS = [
  ["↑ ↓", "Previous or next span; also Home, End, Page Up, Page Down"],
  ["← →", "Collapse or expand"],
  ["[ ]", "Follow a link back or forward"],
  ["E", "Go to the first cause of failure, then to the next"],
  ["C", "Show the critical path"],
  ["/", "Search; Enter goes to the next match"],
  ["+ −", "Zoom; also Ctrl and the wheel, or drag across the axis"],
  ["A D", "Pan; also drag the bars"],
  ["F", "Zoom to the span; also double-click"],
  ["V", "Zoom to the rows in view"],
  ["0", "Zoom to the whole trace"],
  ["Esc", "Back to the overview"],
];

export function onTreeKey(event: KeyboardEvent, state: TimelineState): void {
  if (event.ctrlKey || event.metaKey || (event.altKey && /^(Arrow|Home|[a-z]$)/.test(event.key))) return;
  const { trace, rows, selected, viewport, collapsed } = state;
  const at = selected ? rows.rowOf[selected.index] : -1;
  const go = (node: SpanNode | undefined) => node && selectSpan(trace.tree, node);
  const goTo = (position: number) => go(rows.nodes[Math.max(0, Math.min(rows.nodes.length - 1, position))]);
  const isBranch = selected && rows.isBranch[selected.index];
  const isOpen = isBranch && !collapsed.has(selected.row.id);
  const zoom = (factor: number) => {
    const { scale, from, to } = viewport.frame();
    const anchor = selected ? (scale.positionOf(selected.row.startMs) - from) / (to - from) : 0.5;
    viewport.zoomBy(factor, anchor >= 0 && anchor <= 1 ? anchor : 0.5);
  };

  const actions: Record<string, () => unknown> = {
    arrowdown: () => goTo(at + 1),
    arrowup: () => goTo(at - 1),
    pagedown: () => goTo(at + PAGE),
    pageup: () => goTo(at - PAGE),
    home: () => goTo(0),
    end: () => goTo(Infinity),
    arrowleft: () => (isOpen ? state.toggle(selected) : go(selected?.parent)),
    arrowright: () => (isOpen ? goTo(at + 1) : isBranch && state.toggle(selected)),
    "[": () => selected && go(sourcesOf(trace.tree, selected).map(senderOf).at(-1)),
    "]": () => selected && go(followersOf(trace.tree, selected)[0]),
    c: state.toggleCritical,
    "+": () => zoom(1.5),
    "=": () => zoom(1.5),
    "-": () => zoom(1 / 1.5),
    a: () => viewport.panBy(-0.2),
    d: () => viewport.panBy(0.2),
    f: () => selected && viewport.zoomTo(intervalOf(selected.row, Date.now())),
    v: state.zoomToRowsInView,
    0: () => viewport.reset(),
    escape: () => select(undefined),
  };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
