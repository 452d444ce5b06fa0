import type { Viewport } from "@xyflow/react";
import { type Box, centreOf, type Size } from "./geometry.ts";
import type { Layout } from "./layout.ts";

const MARGIN = 18;
/** Below this zoom the cards cannot be read, so a part of the graph is shown instead of all of it. */
export const LEGIBLE = 0.6;
const CLOSE_UP = 0.8;
export const MIN_ZOOM = 0.0001;

const zoomToFit = (graph: Size, pane: Size): number =>
  Math.min(1, (pane.width - 2 * MARGIN) / graph.width, (pane.height - 2 * MARGIN) / graph.height);

export const fitsLegibly = (graph: Size, pane: Size): boolean => zoomToFit(graph, pane) >= LEGIBLE;

/** The first layout, unless another can be drawn clearly larger. */
export const bestFor = (layouts: Layout[], pane: Size): Layout =>
  layouts.reduce((best, other) => (zoomToFit(other, pane) > 1.15 * zoomToFit(best, pane) ? other : best));

/** Centres the box, but leaves no more empty space beside the graph than there must be. */
function viewOf(box: Box, zoom: number, graph: Size, pane: Size): Viewport {
  const offset = (centre: number, length: number, room: number) =>
    length * zoom + 2 * MARGIN <= room + 1
      ? (room - length * zoom) / 2
      : Math.min(MARGIN, Math.max(room - MARGIN - length * zoom, room / 2 - centre * zoom));
  const { x, y } = centreOf(box);
  return { zoom, x: offset(x, graph.width, pane.width), y: offset(y, graph.height, pane.height) };
}

export const overview = (graph: Size, pane: Size): Viewport =>
  viewOf({ x: 0, y: 0, ...graph }, Math.max(MIN_ZOOM, zoomToFit(graph, pane)), graph, pane);

export const closeUp = (box: Box, graph: Size, pane: Size, zoom = 0): Viewport =>
  viewOf(box, zoom >= LEGIBLE ? zoom : CLOSE_UP, graph, pane);

export const isReadable = (box: Box, { x, y, zoom }: Viewport, pane: Size): boolean =>
  zoom >= LEGIBLE &&
  box.x * zoom + x >= 0 &&
  box.y * zoom + y >= 0 &&
  (box.x + box.width) * zoom + x <= pane.width &&
  (box.y + box.height) * zoom + y <= pane.height;
