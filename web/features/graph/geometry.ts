export type Direction = "TB" | "LR";
export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
export type Box = Point & Size;

export const LOOP_REACH = 26;
export const DETOUR_ROOM = 40;
/** Lines stop this short of a card, for the arrowhead. */
const ARROW_LENGTH = 7;
const CORNER = 12;
const FAR = 40;

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export const intersects = (a: Box, b: Box): boolean =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

/** Our paths hold nothing but absolute points. */
const POINT = /(-?[\d.]+) (-?[\d.]+)/g;

export const mapPath = (path: string, move: (point: Point) => Point): string =>
  path.replace(POINT, (_, x, y) => print([move({ x: Number(x), y: Number(y) })], "TB"));

/** Within the box the path stays as it is, since its long stretches are straight and upright or level. */
export const clampPath = (path: string, box: Box): string =>
  mapPath(path, ({ x, y }) => ({
    x: Math.max(box.x, Math.min(box.x + box.width, x)),
    y: Math.max(box.y, Math.min(box.y + box.height, y)),
  }));

export function boundsOf(path: string): Box {
  const points = [...path.matchAll(POINT)];
  const [xs, ys] = [1, 2].map((axis) => points.map((point) => Number(point[axis])));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** The maths below is for a graph that flows down. Mirroring on the diagonal makes it serve one that flows right. */
const turn = ({ x, y }: Point, direction: Direction): Point => (direction === "TB" ? { x, y } : { x: y, y: x });

const turnBox = (box: Box, direction: Direction): Box =>
  direction === "TB" ? box : { x: box.y, y: box.x, width: box.height, height: box.width };

const print = (points: Point[], direction: Direction): string =>
  points.map((point) => `${turn(point, direction).x.toFixed(1)} ${turn(point, direction).y.toFixed(1)}`).join(" ");

/** Where a line meets a card: on the side that faces `next`, and shifted towards it so that lines keep apart. */
function portOf(box: Box, next: Point, gap: number): Point {
  const centre = centreOf(box);
  const limit = box.width / 2 - 10;
  const shift = Math.max(-limit, Math.min(limit, (next.x - centre.x) * 0.4));
  return { x: centre.x + shift, y: centre.y + Math.sign(next.y - centre.y) * (box.height / 2 + gap) };
}

/** An SVG path through the waypoints, which leaves and meets the cards at a right angle. */
export function routeOf(from: Box, waypoints: Point[], to: Box, direction: Direction): string {
  const between = waypoints.map((point) => turn(point, direction));
  const [source, target] = [turnBox(from, direction), turnBox(to, direction)];
  const start = portOf(source, between[0] ?? centreOf(target), 0);
  const points = [start, ...between, portOf(target, between.at(-1) ?? start, ARROW_LENGTH)];
  const curves = points.slice(1).map((end, index) => bend(points[index], end, direction));
  return `M${print([start], direction)}${curves.join("")}`;
}

/** An S-curve. One that goes far sideways runs straight in between, so that the lines of a wide fan merge into one. */
function bend(start: Point, end: Point, direction: Direction): string {
  const y = (start.y + end.y) / 2;
  const at = (x: number) => ({ x, y });
  if (Math.abs(end.x - start.x) < FAR) return `C${print([at(start.x), at(end.x), end], direction)}`;
  const corner = Math.sign(end.x - start.x) * CORNER;
  const [out, into] = [print([at(start.x), at(start.x + corner)], direction), print([at(end.x), end], direction)];
  return `Q${out}L${print([at(end.x - corner)], direction)}Q${into}`;
}

/** Waypoints from a label, along the side of the graph, to a card. All detours share that lane. */
export function detourOf(label: Box, to: Box, graph: Size, direction: Direction): Point[] {
  const [start, target] = [turnBox(label, direction), turnBox(to, direction)];
  const x = turnBox({ x: 0, y: 0, ...graph }, direction).width - DETOUR_ROOM / 2;
  const below = { x: centreOf(start).x, y: start.y + start.height };
  const isBack = target.y <= below.y;
  const leave = { x, y: below.y + DETOUR_ROOM * 0.75 };
  const arrive = { x, y: isBack ? target.y + target.height + DETOUR_ROOM * 0.75 : target.y - DETOUR_ROOM * 0.75 };
  return [{ ...below, y: start.y }, below, leave, arrive].map((point) => turn(point, direction));
}

/** A loop on the side of a card that no other line uses, with its label at the far end. */
export function selfLoop(card: Box, label: Size, direction: Direction): { path: string; label: Box } {
  const box = turnBox(card, direction);
  const [side, middle] = [box.x + box.width, centreOf(box).y];
  const at = (out: number, along: number) => ({ x: side + out, y: middle + along });
  const outward = print([at(LOOP_REACH * 0.6, -14), at(LOOP_REACH, -16), at(LOOP_REACH, 0)], direction);
  const back = print([at(LOOP_REACH, 16), at(LOOP_REACH * 0.6, 14), at(ARROW_LENGTH, 14)], direction);
  const centre = turn(at(LOOP_REACH + (direction === "TB" ? label.width / 2 - 10 : 0), 0), direction);
  return {
    path: `M${print([at(0, -14)], direction)}C${outward}C${back}`,
    label: { ...label, x: centre.x - label.width / 2, y: centre.y - label.height / 2 },
  };
}
