import { Graph, layout } from "@dagrejs/dagre";
import { type GraphEdge, type GraphNode, ruleOf, type Shape } from "../../../server/trace/graph/shape.ts";
import { detoursOf, isTangled } from "./detours.ts";
import {
  type Box,
  boundsOf,
  DETOUR_ROOM,
  type Direction,
  detourOf,
  LOOP_REACH,
  mapPath,
  type Point,
  routeOf,
  type Size,
  selfLoop,
} from "./geometry.ts";
import { type DagreGraph, layOutInRows } from "./rows.ts";

/** An executor's card, or an edge's label. */
export type Item = Box & { key: string } & (
    | { node: GraphNode; isOpen: boolean; edge?: undefined }
    | { edge: GraphEdge /** It stands to the right of a card. */; isBeside: boolean; node?: undefined }
  );

export interface Line {
  edge: GraphEdge;
  path: string;
  bounds: Box;
}

export interface Layout extends Size {
  direction: Direction;
  /** An open sub-workflow comes before what is in it. */
  items: Item[];
  lines: Line[];
}

export const CARD_HEIGHT = 44;
/** Executors and edges together. With more, dagre takes seconds, and on a long chain it runs out of stack. */
const MAX_FOR_DAGRE = 600;
const TEXT_HEIGHT = 18;
const FRAME_PADDING = 14;
const LABEL_HEIGHT = 20;
/** Text is measured by its length, so that a layout needs no DOM. What does not fit is cut with an ellipsis. */
const NAME_PIXELS = 7.4;
const RULE_PIXELS = 5.9;
/** Past this many executors, a second layout in the other direction would be felt. */
const FEW = 60;

export const isAgent = ({ executor }: GraphNode): boolean => /Agent/.test(executor.type);

function cardSize(node: GraphNode): Size {
  const width = Math.min(224, 62 + node.executor.id.length * NAME_PIXELS) + (node.child ? 26 : 0);
  return isAgent(node)
    ? { width: Math.max(width, 168), height: CARD_HEIGHT + TEXT_HEIGHT }
    : { width: Math.max(width, 136), height: CARD_HEIGHT };
}

function labelSize(edge: GraphEdge): Size {
  const rule = ruleOf(edge);
  return { width: rule ? Math.min(172, 38 + rule.length * RULE_PIXELS) : LABEL_HEIGHT + 12, height: LABEL_HEIGHT };
}

const boxAround = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>, size: Size = { width, height }): Box => ({
  ...size,
  x: x - size.width / 2,
  y: y - size.height / 2,
});

/** An open sub-workflow is laid out by itself, and is then one large node of its parent. */
function layOut(shape: Shape, open: ReadonlySet<string>, direction: Direction): Layout {
  const isDown = direction === "TB";
  const graph: DagreGraph = new Graph();
  graph.setGraph({ rankdir: direction, nodesep: isDown ? 20 : 16, edgesep: 10, ranksep: isDown ? 46 : 44 });
  const loops = new Map(shape.edges.filter(({ from, to }) => from === to).map((edge) => [edge.from, edge]));
  const links = shape.edges.filter(({ from, to }) => from !== to);

  const cards = new Map(
    [...shape.nodes.values()].map((node, index) => {
      const inner = node.child && open.has(node.path) ? layOut(node.child, open, direction) : undefined;
      const size = cardSize(node);
      if (inner) size.width = Math.max(size.width, inner.width + 2 * FRAME_PADDING);
      if (inner) size.height += inner.height + 2 * FRAME_PADDING;
      // Dagre routes self-loops poorly, so it only keeps room for them. Both sides get it, to keep the card centred.
      const loop = loops.get(node);
      const room = loop ? 2 * LOOP_REACH + (isDown ? 2 * labelSize(loop).width : LABEL_HEIGHT) : 0;
      const id = `n${index}`;
      graph.setNode(id, { width: size.width + (isDown ? room : 0), height: size.height + (isDown ? 0 : room) });
      return [node, { id, size, inner }];
    }),
  );
  const cardOf = (node: GraphNode) => cards.get(node) as NonNullable<ReturnType<typeof cards.get>>;
  const [start] = cards.keys();
  const isHuge = cards.size + links.length > MAX_FOR_DAGRE;
  const detours = isHuge || isTangled(start, links) ? detoursOf(start, links) : new Set<GraphEdge>();
  // Dagre places siblings in the opposite order of their edges. Detours go on the side of their lane.
  for (const edge of [...detours, ...links.filter((link) => !detours.has(link)).reverse()]) {
    const { id } = cardOf(edge.from);
    if (detours.has(edge)) {
      // Of a detour, dagre sees only the label, as a dead end.
      graph.setNode(edge.key, labelSize(edge));
      graph.setEdge(id, edge.key, { weight: 0.1 });
    } else graph.setEdge(id, cardOf(edge.to).id, { ...labelSize(edge), labelpos: "c" });
  }
  // Centring each card between its label and the next card would make a chain a staircase.
  if (detours.size > 0) graph.graph().align = "UL";
  if (isHuge) layOutInRows(graph);
  else layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  const result: Layout = { direction, width, height, items: [], lines: [] };
  if (detours.size > 0) {
    result.width += DETOUR_ROOM;
    result.height += DETOUR_ROOM;
  }
  const boxOf = (node: GraphNode) => boxAround(graph.node(cardOf(node).id), cardOf(node).size);
  const addEdge = (edge: GraphEdge, path: string, label: Box) => {
    result.lines.push({ edge, path, bounds: boundsOf(path) });
    result.items.push({ ...label, key: edge.key, edge, isBeside: isDown && edge.from === edge.to });
  };

  for (const [node, { inner }] of cards) {
    const box = boxOf(node);
    result.items.push({ ...box, key: node.path, node, isOpen: inner !== undefined });
    if (!inner) continue;
    const [dx, dy] = [box.x + (box.width - inner.width) / 2, box.y + box.height - FRAME_PADDING - inner.height];
    const shift = <P extends Point>(point: P): P => ({ ...point, x: point.x + dx, y: point.y + dy });
    result.items.push(...inner.items.map(shift));
    result.lines.push(
      ...inner.lines.map(({ edge, path, bounds }) => ({ edge, path: mapPath(path, shift), bounds: shift(bounds) })),
    );
  }
  for (const edge of links) {
    const [from, to] = [boxOf(edge.from), boxOf(edge.to)];
    const routed = detours.has(edge) ? undefined : graph.edge(cardOf(edge.from).id, cardOf(edge.to).id);
    const label = boxAround(routed ?? graph.node(edge.key));
    const waypoints = routed?.points?.slice(1, -1) ?? detourOf(label, to, result, direction);
    addEdge(edge, routeOf(from, waypoints, to, direction), label);
  }
  for (const [node, edge] of loops) {
    const { path, label } = selfLoop(boxOf(node), labelSize(edge), direction);
    addEdge(edge, path, label);
  }
  return result;
}

/** The layouts worth choosing from, top-down first. */
export function layoutsOf(shape: Shape, open: ReadonlySet<string>): Layout[] {
  const down = layOut(shape, open, "TB");
  const isWorthTurning = down.items.length <= 3 * FEW || down.width > 4 * down.height;
  return isWorthTurning ? [down, layOut(shape, open, "LR")] : [down];
}
