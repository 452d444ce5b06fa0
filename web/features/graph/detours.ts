import { append } from "../../../server/trace/graph/activity.ts";
import type { GraphEdge, GraphNode } from "../../../server/trace/graph/shape.ts";

/** Dagre's time grows with the rows that edges pass, summed. This many take it a few tenths of a second. */
const MAX_ROWS_PASSED = 1200;

type Targets = Map<GraphNode, GraphNode[]>;

function targetsOf(edges: GraphEdge[]): Targets {
  const targets: Targets = new Map();
  for (const { from, to } of edges) append(targets, from, to);
  return targets;
}

const spanIn = (rows: Map<GraphNode, number>, { from, to }: GraphEdge) =>
  Math.abs((rows.get(to) ?? 0) - (rows.get(from) ?? 0));

/** Such as a long chain whose every step may go to one error handler. */
export function isTangled(start: GraphNode, edges: GraphEdge[]): boolean {
  const deepest = longestPaths(start, targetsOf(edges));
  return edges.reduce((sum, edge) => sum + spanIn(deepest, edge) - 1, 0) > MAX_ROWS_PASSED;
}

/** The edges to lead around the graph, so that all the others join two neighbouring rows. */
export function detoursOf(start: GraphNode, edges: GraphEdge[]): Set<GraphEdge> {
  const targets = targetsOf(edges);
  const nearest = new Map([[start, 0]]);
  for (const [node, row] of nearest) {
    for (const next of targets.get(node) ?? []) if (!nearest.has(next)) nearest.set(next, row + 1);
  }
  return new Set(edges.filter((edge) => spanIn(nearest, edge) !== 1));
}

/** Each node's row when edges that lead back are ignored, which is close to where dagre puts it. */
function longestPaths(start: GraphNode, targets: Targets): Map<GraphNode, number> {
  const rows = new Map<GraphNode, number>();
  const finished: GraphNode[] = [];
  function visit(node: GraphNode): void {
    rows.set(node, 0);
    for (const next of targets.get(node) ?? []) if (!rows.has(next)) visit(next);
    finished.push(node);
  }
  visit(start);
  const placed = new Set<GraphNode>();
  for (const node of finished.reverse()) {
    placed.add(node);
    for (const next of targets.get(node) ?? []) {
      if (!placed.has(next)) rows.set(next, Math.max(rows.get(next) ?? 0, (rows.get(node) ?? 0) + 1));
    }
  }
  return rows;
}
