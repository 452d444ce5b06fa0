import clsx from "clsx";
import { useMemo, useRef } from "react";
import { useStore } from "zustand";
import { Button } from "../../ui/button.tsx";
import { formatCount, formatNumber } from "../../ui/format.ts";
import { useWidth } from "../../ui/use-width.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { useSelectedSpan } from "../debug/selected-span.ts";
import { Axis } from "./axis.tsx";
import { CELL, columnsFor, tokensCell } from "./columns.ts";
import { Minimap } from "./minimap.tsx";
import { ROW_HEIGHT } from "./paint-rows.ts";
import { SpanTree } from "./span-tree.tsx";
import { Toolbar } from "./toolbar.tsx";
import { type TimelineState, useTimeline } from "./use-timeline.ts";
import { isSearch } from "./visible-rows.ts";

export function Timeline({ trace }: { trace: OpenTrace }) {
  const state = useTimeline(trace, useSelectedSpan(trace.tree));
  const { viewport, rows } = state;
  const scroller = useRef<HTMLDivElement>(null);
  const [measure, width] = useWidth();
  const columns = useMemo(() => columnsFor(width), [width]);
  const track = { viewport, width: columns.track, waits: trace.waits };

  function seek(atMs: number) {
    const position = rows.nodes.findLastIndex(({ row }) => row.startMs <= atMs);
    scroller.current?.scrollTo({ top: position * ROW_HEIGHT - scroller.current.clientHeight / 2 });
  }

  return (
    <div className="flex h-full flex-col">
      {/* It has the rows' gutter, so that the axis lines up with their bars. */}
      <div ref={measure} className="shrink-0 overflow-hidden border-b [scrollbar-gutter:stable]">
        <div className="flex">
          <div className="flex shrink-0 items-center gap-0.5 px-1.5" style={{ width: columns.labels }}>
            <Toolbar state={state} focusTree={() => scroller.current?.focus()} />
          </div>
          <Minimap {...track} nodes={rows.nodes} onSeek={seek} />
        </div>
        <div className="flex border-t text-2xs text-faint">
          <div className="flex shrink-0 items-center pr-2 pl-3" style={{ width: columns.labels }}>
            <span className="flex-1">{formatCount(trace.totals.spanCount, "span")}</span>
            {trace.usage.size > 0 && <span className={clsx(CELL, tokensCell(columns))}>Tokens</span>}
            {columns.isWide && <span className={clsx(CELL, "w-16")}>{trace.usage.size > 0 && "Cost"}</span>}
            {columns.isWide && <span className={clsx(CELL, "w-14")}>Self</span>}
            <span className={clsx(CELL, "w-13")}>Time</span>
          </div>
          <Axis {...track} />
        </div>
      </div>
      <SpanTree state={state} columns={columns} scroller={scroller} />
      <OutOfSight state={state} />
    </div>
  );
}

/** Says what the filter and the zoom keep out of sight, and brings it back. */
function OutOfSight({ state: { rows, filter, viewport, changeFilter } }: { state: TimelineState }) {
  const isZoomed = useStore(viewport.zoom, ({ shown }) => shown !== undefined);
  const isFiltered = rows.hiddenCount > 0 || isSearch(filter);
  if (!isFiltered && !isZoomed) return null;
  const note = isSearch(filter)
    ? `${formatNumber(rows.matchCount)} ${rows.matchCount === 1 ? "span matches" : "spans match"}`
    : `${formatCount(rows.hiddenCount, filter.hidden.length === 1 ? `${filter.hidden[0]} span` : "span")} folded away`;
  return (
    <div className="flex min-h-7 shrink-0 items-center gap-1 border-t pr-1 pl-3 text-faint text-xs">
      {isFiltered && (
        <>
          <span role="status">{note}</span>
          <Button
            size="sm"
            variant="ghost"
            onClick={() => changeFilter(isSearch(filter) ? { query: "", errorsOnly: false } : { hidden: [] })}
          >
            {isSearch(filter) ? "Clear" : "Show"}
          </Button>
        </>
      )}
      {isZoomed && (
        <Button size="sm" variant="ghost" className="ml-auto" onClick={() => viewport.reset()}>
          Reset zoom
        </Button>
      )}
    </div>
  );
}
