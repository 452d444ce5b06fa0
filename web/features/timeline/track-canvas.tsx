import { type ComponentProps, useLayoutEffect, useRef } from "react";
import { useColorScheme } from "../../state/preferences.ts";
import type { Frame, Viewport } from "./viewport.ts";

export interface Brush {
  context: CanvasRenderingContext2D;
  frame: Frame;
  width: number;
  height: number;
  /** The value of a colour token, such as "model". */
  color(token: string): string;
}

interface TrackCanvasProps extends ComponentProps<"canvas"> {
  viewport: Viewport;
  width: number;
  height: number;
  paint(brush: Brush): void;
  /** It moves with the rows, so it cannot wait for the next frame to be painted. */
  isUrgent?: boolean;
}

const colors = new Map<string, string>();

/** A canvas that is painted on each render, on zoom and pan, and on every frame while the trace is running. */
export function TrackCanvas({ viewport, width, height, paint, isUrgent, style, ...props }: TrackCanvasProps) {
  const ref = useRef<HTMLCanvasElement>(null);
  const scheme = useColorScheme();
  const ratio = devicePixelRatio;

  useLayoutEffect(() => {
    const context = ref.current?.getContext("2d");
    if (!context) return;
    const color = (token: string) => {
      const key = `${scheme} ${token}`;
      if (!colors.has(key)) colors.set(key, getComputedStyle(context.canvas).getPropertyValue(`--color-${token}`));
      return colors.get(key) as string;
    };
    let request = 0;
    const schedule = () => {
      request ||= requestAnimationFrame(draw);
    };
    const draw = () => {
      request = 0;
      context.reset();
      context.scale(ratio, ratio);
      paint({ context, frame: viewport.frame(), width, height, color });
      const { endMs, folds } = viewport.extent;
      // In a folded wait nothing moves, and a person may take hours to answer.
      if (endMs === undefined && folds.at(-1)?.endMs !== Infinity) schedule();
    };
    if (isUrgent) draw();
    else schedule();
    const unsubscribe = viewport.zoom.subscribe(schedule);
    return () => {
      unsubscribe();
      cancelAnimationFrame(request);
    };
  });

  const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  return <canvas ref={ref} aria-hidden {...pixels} style={{ ...style, width, height }} {...props} />;
}
