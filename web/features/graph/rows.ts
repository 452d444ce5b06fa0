// A layout in near-linear time for graphs too large for dagre. It reads and writes a graph as dagre's `layout` does.
import type { EdgeLabel, Graph, GraphLabel, NodeLabel } from "@dagrejs/dagre";
import { append } from "../../../server/trace/graph/activity.ts";

export type DagreGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

/** A card or an edge's label. */
interface Slot {
  box: NodeLabel | EdgeLabel;
  /** Where across the flow it would like to be, and how much that counts against its neighbours' wishes. */
  wish: number;
  weight: number;
}

/** Every edge must join two neighbouring rows, where a node's row is its distance from the first node. */
export function layOutInRows(graph: DagreGraph): void {
  const { rankdir, nodesep = 0, ranksep = 0 } = graph.graph();
  const [across, along, breadth, depth] =
    rankdir === "TB" ? (["x", "y", "width", "height"] as const) : (["y", "x", "height", "width"] as const);
  const rowOf = distancesIn(graph);
  const centreOf = (id: string) => graph.node(id)[across] ?? 0;

  // Cards stand in the even rows, and labels between them.
  const rows: Slot[][] = [];
  const fill = (row: number, slots: Slot[]) => {
    rows[row] = slots;
    spread(slots, ({ box }) => (box[breadth] ?? 0) + nodesep).forEach((centre, index) => {
      slots[index].box[across] = centre;
    });
  };

  const cards = new Map<number, string[]>();
  for (const [id, row] of rowOf) append(cards, row, id);
  for (const [row, ids] of cards) {
    const slots = ids.map((id) => {
      const above = graph.predecessors(id)?.filter((other) => rowOf.get(other) === row - 1) ?? [];
      const wish = above.reduce((sum, other) => sum + centreOf(other), 0) / (above.length || 1);
      // A dead end gives way, or a chain would become a staircase.
      return { box: graph.node(id), wish, weight: graph.successors(id)?.length ? 1 : 1e-9 };
    });
    fill(2 * row, slots);
  }

  const degrees = new Map(graph.nodes().map((id) => [id, graph.nodeEdges(id)?.length ?? 0]));
  const labels = new Map<number, Slot[]>();
  for (const { v, w } of graph.edges()) {
    const quieter = (degrees.get(v) ?? 0) < (degrees.get(w) ?? 0) ? v : w;
    const row = (rowOf.get(v) ?? 0) + (rowOf.get(w) ?? 0);
    append(labels, row, { box: graph.edge(v, w), wish: centreOf(quieter), weight: 1 });
  }
  for (const [row, slots] of labels) fill(row, slots);

  const boxes = rows.flat().map(({ box }) => box);
  const edgeOf = (box: Slot["box"], side: number) => (box[across] ?? 0) + (side * (box[breadth] ?? 0)) / 2;
  const start = boxes.reduce((least, box) => Math.min(least, edgeOf(box, -1)), Number.POSITIVE_INFINITY);
  let top = 0;
  for (const slots of rows.filter(Boolean)) {
    const height = slots.reduce((most, { box }) => Math.max(most, box[depth] ?? 0), 0);
    for (const { box } of slots)
      Object.assign(box, { [across]: (box[across] ?? 0) - start, [along]: top + height / 2 });
    top += height + ranksep / 2;
  }
  graph.graph()[breadth] = boxes.reduce((most, box) => Math.max(most, edgeOf(box, 1)), 0);
  graph.graph()[depth] = top - ranksep / 2;
  // Only the points between the ends are read.
  for (const label of graph.edges().map((edge) => graph.edge(edge)))
    label.points = Array(3).fill({ x: label.x, y: label.y });
}

/** A node that cannot be reached starts afresh. Among siblings, the one whose edge came last is first, as in dagre. */
function distancesIn(graph: DagreGraph): Map<string, number> {
  const distances = new Map<string, number>();
  for (const root of graph.nodes()) {
    const queue = distances.has(root) ? [] : [root];
    if (queue.length > 0) distances.set(root, 0);
    for (const id of queue) {
      const fresh = graph.successors(id)?.filter((next) => !distances.has(next)) ?? [];
      for (const next of fresh.reverse()) distances.set(next, (distances.get(id) ?? 0) + 1);
      queue.push(...fresh);
    }
  }
  return distances;
}

/** Sorts a row, and gives the centres nearest to its wishes at which nothing overlaps. Slots that touch move as a block. */
function spread(slots: Slot[], sizeOf: (slot: Slot) => number): number[] {
  slots.sort((a, b) => a.wish - b.wish);
  /** `shift` is how far a block lies from where it would be if the row were packed tightly from 0. */
  const blocks: { shift: number; weight: number; packed: number[] }[] = [];
  let end = 0;
  for (const slot of slots) {
    const centre = end + sizeOf(slot) / 2;
    end += sizeOf(slot);
    let block = { shift: slot.wish - centre, weight: slot.weight, packed: [centre] };
    while (blocks.length > 0 && blocks[blocks.length - 1].shift > block.shift) {
      const [before] = blocks.splice(-1);
      const weight = before.weight + block.weight;
      before.packed.push(...block.packed);
      block = { ...before, weight, shift: (before.shift * before.weight + block.shift * block.weight) / weight };
    }
    blocks.push(block);
  }
  return blocks.flatMap(({ shift, packed }) => packed.map((centre) => centre + shift));
}
