import { type PointerEvent, useMemo, useState } from "react";
import { formatCount } from "../../ui/format.ts";
import { useSize } from "../../ui/use-size.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { useSelectedSpan } from "../debug/selected-span.ts";
import { Axis } from "./axis.tsx";
import { Cell } from "./cell.tsx";
import { columnsFor } from "./columns.ts";
import { drag } from "./drag.ts";
import { Footer } from "./footer.tsx";
import { Minimap } from "./minimap.tsx";
import { ROW_HEIGHT } from "./paint-rows.ts";
import { SpanTree } from "./span-tree.tsx";
import { Toolbar } from "./toolbar.tsx";
import { useTimeline } from "./use-timeline.ts";

export function Timeline({ trace }: { trace: OpenTrace }) {
  const state = useTimeline(trace, useSelectedSpan(trace.tree));
  const { viewport, rows, scroller } = state;
  const [measure, { width }] = useSize();
  const [share, setShare] = useState<number>();
  const { spanCount } = trace.totals;
  const hasUsage = trace.usage.size > 0;
  const columns = useMemo(() => columnsFor(width, hasUsage, share), [width, hasUsage, share]);
  const resize = (start: PointerEvent) =>
    drag(start, ({ clientX }) => setShare(Math.max(1, columns.labels + clientX - start.clientX) / width));
  const track = { viewport, width: columns.track, waits: trace.waits };

  function seek(atMs: number) {
    const position = rows.nodes.findLastIndex(({ row }) => row.startMs <= atMs);
    scroller.current?.scrollTo({ top: position * ROW_HEIGHT - scroller.current.clientHeight / 2 });
  }

  return (
    <div className="flex h-full flex-col">
      {/* It has the rows' gutter, so that the axis lines up with their bars. */}
      <div ref={measure} className="relative shrink-0 overflow-hidden border-b [scrollbar-gutter:stable]">
        <div className="flex">
          <div className="flex shrink-0 items-center gap-0.5 px-1.5" style={{ width: columns.labels }}>
            <Toolbar state={state} />
          </div>
          <Minimap {...track} nodes={rows.nodes} onSeek={seek} />
        </div>
        <div className="flex h-6 border-t text-2xs text-faint">
          <div className="flex shrink-0 items-center pr-2 pl-3" style={{ width: columns.labels }}>
            <span className="flex-1 truncate">{spanCount > 0 && formatCount(spanCount, "span")}</span>
            <Cell width={columns.tokens}>Tokens</Cell>
            <Cell width={columns.cost}>Cost</Cell>
            <Cell width={columns.self}>Self</Cell>
            <Cell width={columns.time}>Time</Cell>
          </div>
          {spanCount > 0 && <Axis {...track} />}
        </div>
        <div
          title="Drag to resize the names"
          onPointerDown={resize}
          style={{ left: columns.labels - 4 }}
          className="absolute inset-y-0 w-2 cursor-ew-resize touch-none border-transparent border-x-[3.5px] bg-line bg-clip-padding hover:bg-accent"
        />
      </div>
      <SpanTree state={state} columns={columns} />
      <Footer state={state} />
    </div>
  );
}
