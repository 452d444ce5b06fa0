import { endOf, type Interval } from "./intervals.ts";
import { sourcesOf } from "./links.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** A stretch in which one span held the trace up. It has no span where the trace was between two roots. */
export interface Segment extends Interval {
  node?: SpanNode;
}

interface Visit {
  node?: SpanNode;
  startMs: number;
  /** The children that have not been passed yet. The last one finishes last. */
  pending: SpanNode[];
  /** The child that the walk has just come back from. */
  previous?: SpanNode;
}

/**
 * Walks backwards from the end: into the child that finished last, then on from that child's start to the sibling
 * that it links to, or else the one that finished last before it. Gaps belong to the parent.
 * The segments are in order and cover `whole` exactly.
 */
export function criticalPath(tree: SpanTree, whole: Interval): Segment[] {
  const segments: Segment[] = [];
  let atMs = whole.endMs;
  const end = (node: SpanNode) => endOf(node.row, whole.endMs);
  const byEnd = (nodes: SpanNode[]) => nodes.toSorted((a, b) => end(a) - end(b));
  const retreat = (toMs: number, node?: SpanNode) => {
    if (toMs >= atMs) return;
    segments.push({ node, startMs: toMs, endMs: atMs });
    atMs = toMs;
  };

  function linkedSibling(node: SpanNode): SpanNode | undefined {
    // A workflow step waits for the whole superstep before it, so the slowest sibling holds it up, sender or not.
    if (node.row.category === "executor" || node.row.category === "routing") return undefined;
    let sibling: SpanNode | undefined = byEnd(sourcesOf(tree, node)).at(-1);
    while (sibling && sibling.depth > node.depth) sibling = sibling.parent;
    return sibling && sibling.parent === node.parent && sibling.row.startMs < atMs ? sibling : undefined;
  }

  function nextChild({ pending, previous, startMs }: Visit): SpanNode | undefined {
    if (atMs <= startMs) return undefined;
    const linked = previous && linkedSibling(previous);
    if (linked) return linked;
    for (let child = pending.pop(); child; child = pending.pop()) {
      // Only the first child may be cut short, by its parent's end.
      if (child.row.startMs < atMs && (!previous || end(child) <= atMs)) return child;
    }
    return undefined;
  }

  const stack: Visit[] = [{ startMs: whole.startMs, pending: byEnd(tree.roots) }];
  for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
    const child = nextChild(visit);
    retreat(Math.max(visit.startMs, child ? end(child) : -Infinity), visit.node);
    visit.previous = child;
    if (!child) stack.pop();
    else
      stack.push({ node: child, startMs: Math.max(visit.startMs, child.row.startMs), pending: byEnd(child.children) });
  }
  return segments.reverse();
}

/** How long each span held the trace up, the longest first. Waits for a person, which are in order, count apart. */
export function timeOnPath(path: Segment[], waits: Interval[]) {
  const byNode = new Map<SpanNode, number>();
  let waitingMs = 0;
  let next = 0;
  for (const { node, startMs, endMs } of path) {
    while (waits[next]?.endMs <= startMs) next++;
    let waitedMs = 0;
    for (let at = next; waits[at]?.startMs < endMs; at++) {
      waitedMs += Math.min(endMs, waits[at].endMs) - Math.max(startMs, waits[at].startMs);
    }
    waitingMs += waitedMs;
    const ms = endMs - startMs - waitedMs;
    if (node && ms > 0) byNode.set(node, (byNode.get(node) ?? 0) + ms);
  }
  return { spans: Array.from(byNode, ([node, ms]) => ({ node, ms })).sort((a, b) => b.ms - a.ms), waitingMs };
}
