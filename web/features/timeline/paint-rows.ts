import { DEBUG_TAGS } from "../../../server/protocol/debug.ts";
import { endOf, type Interval } from "../../../server/trace/intervals.ts";
import { senderOf, sourcesOf } from "../../../server/trace/links.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { ticksOf } from "./ticks.ts";
import type { Brush } from "./track-canvas.tsx";
import { projector } from "./viewport.ts";
import type { VisibleRows } from "./visible-rows.ts";

export const ROW_HEIGHT = 26;
const BAR_HEIGHT = 12;
const MIN_BAR_WIDTH = 2;
const MANY_LINKS = 20;

export interface Scene {
  tree: SpanTree;
  rows: VisibleRows;
  /** The row at the top of the canvas. */
  first: number;
  waits: Interval[];
  selected?: SpanNode;
  /** The spans that link to the selected one. */
  followers: SpanNode[];
  /** Each row's stretches of the critical path, when that is shown. */
  critical?: Map<number, Interval[]>;
}

type Project = (atMs: number) => number;

export const colorOf = (row: SpanRow): string =>
  row.error ? "danger" : row.tags?.[DEBUG_TAGS.WAITING] ? "warning" : row.category;

export function paintRows(brush: Brush, scene: Scene): void {
  const { context, frame, width, height, color } = brush;
  const x = projector(frame, width);
  const { rows, first, selected, critical } = scene;
  const shown = rows.nodes.slice(first, first + Math.ceil(height / ROW_HEIGHT));
  const middleOf = (node: SpanNode) => (rows.rowOf[node.index] - first + 0.5) * ROW_HEIGHT;

  context.fillStyle = color("line");
  for (const { atMs } of ticksOf(frame, width)) context.fillRect(Math.round(x(atMs)), 0, 1, height);
  paintWaits(brush, x, scene.waits);

  for (const node of shown) {
    paintBar(brush, x, node.row, middleOf(node), critical ? 0.25 : 1);
    context.fillStyle = color(colorOf(node.row));
    // A bar too short for the scale is drawn wider, and must still show that it is on the path.
    const least = x(endOf(node.row, frame.nowMs)) - x(node.row.startMs) < MIN_BAR_WIDTH ? MIN_BAR_WIDTH : 0;
    for (const { startMs, endMs } of critical?.get(rows.rowOf[node.index]) ?? []) {
      context.fillRect(x(startMs), middleOf(node) - BAR_HEIGHT / 2, Math.max(least, x(endMs) - x(startMs)), BAR_HEIGHT);
    }
  }

  for (const node of new Set([...shown, ...scene.followers, ...(selected ? [selected] : [])])) {
    const sources = sourcesOf(scene.tree, node);
    for (const source of sources) {
      // The links of a wide fan-in would bury the bars, so only those that start in view are drawn.
      const isInView = middleOf(source) > 0 && middleOf(source) < height;
      if (sources.length > MANY_LINKS && !isInView && senderOf(source) !== selected) continue;
      if (rows.rowOf[source.index] < 0 || middleOf(source) === middleOf(node)) continue;
      const isLit = node === selected || source === selected || senderOf(source) === selected;
      context.globalAlpha = isLit ? 1 : 0.45;
      context.strokeStyle = context.fillStyle = color(isLit ? "accent" : "faint");
      const sentMs = Math.min(endOf(source.row, frame.nowMs), Math.max(source.row.startMs, node.row.startMs));
      paintLink(context, x(sentMs), middleOf(source), x(node.row.startMs), middleOf(node));
    }
  }
}

export function paintWaits({ context, frame, height, color }: Brush, x: Project, waits: Interval[]): void {
  context.fillStyle = color("warning");
  context.globalAlpha = 0.12;
  for (const { startMs, endMs } of waits) {
    context.fillRect(x(startMs), 0, x(Math.min(endMs, frame.scale.whole.endMs)) - x(startMs), height);
  }
  context.globalAlpha = 1;
}

function paintBar({ context, frame, color }: Brush, x: Project, row: SpanRow, middle: number, alpha: number): void {
  const left = x(row.startMs);
  const right = Math.max(left + MIN_BAR_WIDTH, x(endOf(row, frame.nowMs)));
  const fill = (from: number, opacity: number) => {
    const end = row.endMs === undefined ? 0 : 3;
    const start = from === left ? 3 : 0;
    context.globalAlpha = alpha * opacity;
    context.beginPath();
    context.roundRect(from, middle - BAR_HEIGHT / 2, right - from, BAR_HEIGHT, [start, end, end, start]);
    context.fill();
  };
  context.fillStyle = color(colorOf(row));
  if (row.firstTokenMs === undefined) fill(left, row.endMs === undefined || row.tags?.["devui.cancelled"] ? 0.55 : 0.9);
  else {
    // Pale while the model had not answered yet.
    const firstToken = Math.min(right, x(row.firstTokenMs));
    fill(left, 0.4);
    fill(firstToken, 0.85);
    context.fillRect(firstToken - 0.75, middle - BAR_HEIGHT / 2 - 2, 1.5, BAR_HEIGHT + 4);
  }

  context.globalAlpha = alpha;
  context.strokeStyle = color("canvas");
  let lastX = -Infinity;
  for (const { name, atMs } of row.events ?? []) {
    const at = x(atMs);
    if (Math.abs(at - lastX) < 3) continue;
    lastX = at;
    context.fillStyle = color(name === "exception" ? "danger" : name === "retry" ? "warning" : "muted");
    context.beginPath();
    for (const [dx, dy] of DIAMOND) context.lineTo(at + dx, middle + dy);
    context.closePath();
    context.fill();
    context.stroke();
  }
  context.globalAlpha = 1;
}

const DIAMOND = [
  [0, -4.5],
  [4.5, 0],
  [0, 4.5],
  [-4.5, 0],
];

/** An elbow from one bar down or up to the start of another, with an arrowhead. */
function paintLink(context: CanvasRenderingContext2D, fromX: number, fromY: number, toX: number, toY: number): void {
  const direction = Math.sign(toY - fromY);
  const elbowX = Math.min(fromX, toX - 7);
  context.beginPath();
  context.moveTo(elbowX, fromY + (direction * BAR_HEIGHT) / 2);
  context.arcTo(elbowX, toY, toX, toY, 3);
  context.lineTo(toX - 3, toY);
  context.stroke();
  context.beginPath();
  context.moveTo(toX, toY);
  context.lineTo(toX - 4, toY - 3);
  context.lineTo(toX - 4, toY + 3);
  context.fill();
}
