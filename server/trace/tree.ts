import type { SpanRow } from "./row.ts";

export interface SpanNode {
  row: SpanRow;
  parent?: SpanNode;
  /** In start order. */
  children: SpanNode[];
  depth: number;
  /** Its place in `nodes`, so that a figure per span can live in a typed array. */
  index: number;
}

export interface SpanTree {
  roots: SpanNode[];
  /** Every node, depth first, so a parent comes before its children. */
  nodes: SpanNode[];
  byId: Map<string, SpanNode>;
}

/** Takes spans in any order. One whose parent is missing is a root, and so is one span of each parent cycle. */
export function buildTree(rows: Iterable<SpanRow>): SpanTree {
  const byId = new Map<string, SpanNode>();
  for (const row of rows) byId.set(row.id, { row, children: [], depth: 0, index: 0 });
  const byStart = [...byId.values()].sort((a, b) => a.row.startMs - b.row.startMs);
  for (const node of byStart) node.parent = node.row.parentId ? byId.get(node.row.parentId) : undefined;
  breakCycles(byStart);

  const roots: SpanNode[] = [];
  for (const node of byStart) (node.parent?.children ?? roots).push(node);

  const nodes: SpanNode[] = [];
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    node.depth = node.parent ? node.parent.depth + 1 : 0;
    node.index = nodes.push(node) - 1;
    for (let i = node.children.length - 1; i >= 0; i--) stack.push(node.children[i]);
  }
  return { roots, nodes, byId };
}

/** Climbs from each node, marking the way in `depth`. Meeting the mark of the current climb means a cycle. */
function breakCycles(nodes: SpanNode[]): void {
  nodes.forEach((start, index) => {
    const mark = index + 1;
    let node: SpanNode | undefined = start;
    for (; node?.depth === 0; node = node.parent) node.depth = mark;
    if (node?.depth === mark) node.parent = undefined;
  });
}
