import { type PointerEvent, useState } from "react";
import type { Interval } from "../../../server/trace/intervals.ts";
import { formatDuration } from "../../ui/format.ts";
import { drag } from "./drag.ts";
import { paintWaits } from "./paint-rows.ts";
import { ticksOf } from "./ticks.ts";
import { type Brush, TrackCanvas } from "./track-canvas.tsx";
import { projector, shareAt, TRACK_PADDING, type Viewport } from "./viewport.ts";

/** The time axis. Dragging across it zooms to that range. */
export function Axis({ viewport, width, waits }: { viewport: Viewport; width: number; waits: Interval[] }) {
  const [range, setRange] = useState<number[]>();

  function onPointerDown(start: PointerEvent) {
    const track = start.currentTarget;
    const rangeTo = ({ clientX }: { clientX: number }) =>
      [shareAt(start.clientX, track), shareAt(clientX, track)].sort((a, b) => a - b);
    drag(
      start,
      (event) => setRange(rangeTo(event)),
      (event) => {
        const { from, to } = viewport.frame();
        const [left, right] = rangeTo(event);
        viewport.show(from + left * (to - from), (right - left) * (to - from));
        setRange(undefined);
      },
    );
  }

  function paint(brush: Brush) {
    const { context, frame, height, color } = brush;
    const x = projector(frame, width);
    paintWaits(brush, x, waits);
    context.font = '10px "Inter Variable", sans-serif';
    const taken: number[][] = [];
    const write = (text: string, leftOf: (size: number) => number) => {
      const size = context.measureText(text).width;
      const left = leftOf(size);
      if (left + size > width || taken.some(([from, to]) => left < to + 6 && left + size > from - 6)) return;
      taken.push([left, left + size]);
      context.fillText(text, left, 15);
    };
    context.fillStyle = color("warning");
    frame.scale.folds.forEach(({ startMs, endMs }, index) => {
      const text = viewport.extent.folds[index].endMs === Infinity ? "waiting" : formatDuration(endMs - startMs);
      if (x(startMs) < width) write(text, (size) => Math.min((x(startMs) + x(endMs) - size) / 2, width - size - 2));
    });
    for (const { atMs, label } of ticksOf(frame, width)) {
      context.fillStyle = color("line-strong");
      context.fillRect(Math.round(x(atMs)), height - 6, 1, 6);
      context.fillStyle = color("faint");
      write(label, () => x(atMs) + 3);
    }
    if (!range) return;
    const inner = width - 2 * TRACK_PADDING;
    context.globalAlpha = 0.25;
    context.fillStyle = color("accent");
    context.fillRect(TRACK_PADDING + range[0] * inner, 0, (range[1] - range[0]) * inner, height);
  }

  return (
    <TrackCanvas
      {...{ viewport, width, paint, onPointerDown }}
      height={23}
      title="Drag to zoom to a range"
      className="cursor-col-resize touch-none"
    />
  );
}
