import { type PointerEvent, useMemo } from "react";
import { durationOf, endOf, type Interval } from "../../../server/trace/intervals.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { drag } from "./drag.ts";
import { colorOf, paintWaits } from "./paint-rows.ts";
import { type Brush, TrackCanvas } from "./track-canvas.tsx";
import { projector, shareAt, TRACK_PADDING, type Viewport } from "./viewport.ts";

const HEIGHT = 35;
const MARGIN = 5;
const MAX_MARKS = 120;

/** One row from each run of rows: a failed one if there is one, else the longest. Painting follows pixels, not spans. */
function sample(nodes: SpanNode[]): SpanRow[] {
  const stride = Math.ceil(nodes.length / MAX_MARKS);
  const weightOf = (row: SpanRow) => (row.error ? Infinity : durationOf(row, Number.MAX_VALUE));
  const marks: SpanRow[] = [];
  nodes.forEach(({ row }, index) => {
    const bucket = Math.floor(index / stride);
    if (!marks[bucket] || weightOf(row) > weightOf(marks[bucket])) marks[bucket] = row;
  });
  return marks;
}

interface MinimapProps {
  viewport: Viewport;
  width: number;
  nodes: SpanNode[];
  waits: Interval[];
  /** Brings the rows of that time into view. */
  onSeek(atMs: number): void;
}

/** The whole trace, with the part in view marked. A press or a drag goes there. */
export function Minimap({ viewport, width, nodes, waits, onSeek }: MinimapProps) {
  const marks = useMemo(() => sample(nodes), [nodes]);

  function onPointerDown(start: PointerEvent) {
    const track = start.currentTarget;
    const seek = ({ clientX }: { clientX: number }) => {
      const { from, to, scale } = viewport.frame();
      const position = shareAt(clientX, track);
      viewport.show(position - (to - from) / 2, to - from);
      onSeek(scale.timeAt(position));
    };
    seek(start);
    drag(start, seek);
  }

  function paint(brush: Brush) {
    const { context, frame, color } = brush;
    const x = projector({ ...frame, from: 0, to: 1 }, width);
    paintWaits(brush, x, waits);
    const pitch = Math.min(4, (HEIGHT - 2 * MARGIN) / marks.length);
    const top = (HEIGHT - pitch * marks.length) / 2;
    for (const isError of [false, true]) {
      context.globalAlpha = isError ? 1 : 0.6;
      marks.forEach((row, index) => {
        if (Boolean(row.error) !== isError) return;
        const size = Math.max(2, x(endOf(row, frame.nowMs)) - x(row.startMs));
        context.fillStyle = color(colorOf(row));
        context.fillRect(x(row.startMs), top + index * pitch, size, Math.max(1.5, pitch / 2));
      });
    }
    if (frame.to - frame.from >= 1) return;
    const inner = width - 2 * TRACK_PADDING;
    context.roundRect(TRACK_PADDING + frame.from * inner, 2.5, Math.max(2, (frame.to - frame.from) * inner), 30, 3);
    context.strokeStyle = context.fillStyle = color("accent");
    context.stroke();
    context.globalAlpha = 0.12;
    context.fill();
  }

  return (
    <TrackCanvas {...{ viewport, width, paint, onPointerDown }} height={HEIGHT} className="cursor-pointer touch-none" />
  );
}
