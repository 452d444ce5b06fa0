import type { Category, SpanRow } from "../../../server/trace/row.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";

export interface Filter {
  query: string;
  hidden: Category[];
  errorsOnly: boolean;
}

export const DEFAULT_FILTER: Filter = { query: "", hidden: ["routing"], errorsOnly: false };

export const isSearch = ({ query, errorsOnly }: Filter): boolean => errorsOnly || query.trim() !== "";

export function matcherOf({ query, hidden, errorsOnly }: Filter): (row: SpanRow) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (row) => {
    if (errorsOnly && !row.error) return false;
    // Hiding a kind never hides a failure, or what is searched for.
    if (words.length === 0) return row.error !== undefined || !hidden.includes(row.category);
    const tags = Object.values(row.tags ?? {});
    const text = [row.name, row.subject, row.model, row.error, row.toolCallId, row.id, ...tags].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

export interface VisibleRows {
  nodes: SpanNode[];
  /** By node index: its row, or that of the nearest ancestor which has one, or -1. */
  rowOf: Int32Array;
  /** By node index: whether the filter lets one of its children through. */
  isBranch: Uint8Array;
  matchCount: number;
  /** Left out by the filter. What is collapsed does not count. */
  hiddenCount: number;
}

/** The spans that match and their ancestors, without what is collapsed. */
export function visibleRows(
  tree: SpanTree,
  matches: (row: SpanRow) => boolean,
  collapsed: ReadonlySet<string>,
  pinned?: SpanNode,
): VisibleRows {
  const size = tree.nodes.length;
  const isKept = new Uint8Array(size);
  const isBranch = new Uint8Array(size);
  let matchCount = 0;
  let hiddenCount = 0;
  for (let index = size - 1; index >= 0; index--) {
    const node = tree.nodes[index];
    const isMatch = matches(node.row);
    if (isMatch) matchCount++;
    if (isMatch || isBranch[index] || node === pinned) isKept[index] = 1;
    else hiddenCount++;
    if (isKept[index] && node.parent) isBranch[node.parent.index] = 1;
  }

  const nodes: SpanNode[] = [];
  const rowOf = new Int32Array(size);
  let closedDepth = Infinity;
  for (const node of tree.nodes) {
    if (node.depth <= closedDepth) closedDepth = Infinity;
    const isShown = isKept[node.index] && closedDepth === Infinity;
    rowOf[node.index] = isShown ? nodes.push(node) - 1 : node.parent ? rowOf[node.parent.index] : -1;
    if (isShown && isBranch[node.index] && collapsed.has(node.row.id)) closedDepth = node.depth;
  }
  return { nodes, rowOf, isBranch, matchCount, hiddenCount };
}
