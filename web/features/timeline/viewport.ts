import { createStore } from "zustand";
import type { Interval } from "../../../server/trace/intervals.ts";
import { TimeScale } from "./time-scale.ts";

export const TRACK_PADDING = 8;
const MIN_WINDOW_MS = 0.02;
/** Room to the right of a running trace, for its bars to grow into. */
const HEADROOM_MS = 600;

export interface Extent {
  startMs: number;
  /** Absent while a span is open. */
  endMs?: number;
  folds: Interval[];
}

/** What one frame is painted from. `from` and `to` are positions on the scale. */
export interface Frame {
  scale: TimeScale;
  nowMs: number;
  from: number;
  to: number;
}

/** Zoom and pan. It lives outside React, so a gesture repaints the canvases and renders nothing. */
export class Viewport {
  extent: Extent = { startMs: 0, endMs: 0, folds: [] };
  /** The time in view. Absent when that is the whole trace. */
  readonly zoom = createStore<{ shown?: Interval }>(() => ({}));

  frame(): Frame {
    const { startMs, endMs, folds } = this.extent;
    const nowMs = endMs ?? Math.max(startMs, Date.now());
    const scale = new TimeScale({ startMs, endMs: endMs ?? nowMs + HEADROOM_MS }, folds);
    const { shown } = this.zoom.getState();
    const [from, to] = shown ? [scale.positionOf(shown.startMs), scale.positionOf(shown.endMs)] : [0, 1];
    return { scale, nowMs, from, to };
  }

  /** Shows the stretch of the scale that has this start and size, moved and sized to fit. */
  show(from: number, size: number): void {
    const { scale } = this.frame();
    const fitted = Math.max(size, MIN_WINDOW_MS / scale.lengthMs);
    const start = Math.max(0, Math.min(from, 1 - fitted));
    const shown = fitted < 1 ? { startMs: scale.timeAt(start), endMs: scale.timeAt(start + fitted) } : undefined;
    this.zoom.setState({ shown });
  }

  /** `anchor` is the share of the view's width that stays in place. */
  zoomBy(factor: number, anchor = 0.5): void {
    const { from, to, scale } = this.frame();
    const size = Math.max((to - from) / factor, MIN_WINDOW_MS / scale.lengthMs);
    this.show(from + (to - from - size) * anchor, size);
  }

  /** By a share of the view's width. */
  panBy(share: number): void {
    const { from, to } = this.frame();
    this.show(from + (to - from) * share, to - from);
  }

  zoomTo({ startMs, endMs }: Interval): void {
    const { scale } = this.frame();
    const size = scale.positionOf(endMs) - scale.positionOf(startMs);
    this.show(scale.positionOf(startMs) - size * 0.05, size * 1.1);
  }

  reset(): void {
    this.show(0, 1);
  }
}

/** Where a time lies on a track of this width. Far-off times are kept near, where a canvas still draws exactly. */
export function projector({ scale, from, to }: Frame, width: number): (atMs: number) => number {
  const pixels = (width - 2 * TRACK_PADDING) / (to - from);
  return (atMs) => Math.max(-50, Math.min(width + 50, TRACK_PADDING + (scale.positionOf(atMs) - from) * pixels));
}

/** The share of a track's width at which the pointer is. */
export function shareAt(clientX: number, track: Element): number {
  const { left, width } = track.getBoundingClientRect();
  return Math.max(0, Math.min(1, (clientX - left - TRACK_PADDING) / (width - 2 * TRACK_PADDING)));
}
