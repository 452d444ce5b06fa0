import { useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import { LEGIBLE } from "./camera.ts";
import { type Box, clampPath, intersects, type Size } from "./geometry.ts";
import type { Item, Layout, Line } from "./layout.ts";

/** A graph of up to this many items is in the page as a whole, where a screen reader or a search finds all of it. */
const FEW = 120;
/** More cards and labels than this, too small to read, are sketched instead. */
const CROWD = 250;
/** The window moves in steps of this many screen pixels, and reaches at least half of that past the pane. */
const STEP = 256;

export interface Part {
  items: Item[];
  lines: Line[];
  isSketch: boolean;
}

/** The part of the graph that is in view or nearly so. What is drawn then grows with the pane, and not the graph. */
export function useWindow(layout: Layout, pane: Size): Part {
  const key = useViewportStore(({ transform: [x, y, zoom] }) => {
    if (layout.items.length <= FEW) return "";
    const step = STEP * 2 ** Math.round(-Math.log2(zoom));
    const from = (offset: number) => Math.floor(-offset / zoom / step - 0.5) * step;
    const to = (offset: number, room: number) => Math.ceil((room - offset) / zoom / step + 0.5) * step;
    return [from(x), from(y), to(x, pane.width), to(y, pane.height), Number(zoom < LEGIBLE)].join();
  });
  return useMemo(() => {
    if (!key) return { ...layout, isSketch: false };
    const [x, y, right, bottom, isTiny] = key.split(",").map(Number);
    const window = { x, y, width: right - x, height: bottom - y };
    const items = layout.items.filter((item) => intersects(item, window));
    if (isTiny && items.length > CROWD) return { items: [], lines: [], isSketch: true };
    return { items, lines: layout.lines.flatMap((line) => cut(line, window)), isSketch: false };
  }, [key, layout]);
}

/** The lines of a wide fan run far, and dashes cost by the length. Once cut, those that only pass by are equal. */
function cut(line: Line, window: Box): Line | [] {
  return intersects(line.bounds, window) ? { ...line, path: clampPath(line.path, window) } : [];
}
