import { diffArrays } from "diff";
import type { SpanRow } from "./row.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** The same step in two traces. One side is absent where only the other took it. */
export interface SpanPair {
  a?: SpanNode;
  b?: SpanNode;
  depth: number;
  /** The place of its parent among the pairs, or -1. */
  parent: number;
}

type KeyOf = (row: SpanRow) => string;
/** From a span of A to its partner in B. */
type Matches = Map<SpanNode, SpanNode>;

/** Past this, finding the best alignment would take too long, and steps are paired in the order of their names. */
const MAX_EDITS = 1000;

/** A call of another model is still the same step. */
const stepOf: KeyOf = ({ category, name, tags }) =>
  category === "model" ? category : `${category} ${name} ${tags?.["message.source_id"] ?? ""}`;
const callOf: KeyOf = (row) => `${stepOf(row)} ${row.inputHash ?? ""}`;

/** Both trees as one, depth first. Each span is in exactly one pair, beneath the pair of its parent. */
export function alignTrees(a: SpanTree, b: SpanTree): SpanPair[] {
  const pairs: SpanPair[] = [];
  // Two runs are worth comparing even when they are of different agents.
  const isOneEach = a.roots.length === 1 && b.roots.length === 1;
  const roots = isOneEach ? [{ a: a.roots[0], b: b.roots[0] }] : alignSiblings(a.roots, b.roots);
  const stack = roots.map((pair): SpanPair => ({ ...pair, depth: 0, parent: -1 })).reverse();
  for (let pair = stack.pop(); pair; pair = stack.pop()) {
    const parent = pairs.push(pair) - 1;
    for (const child of alignSiblings(pair.a?.children ?? [], pair.b?.children ?? []).reverse())
      stack.push({ ...child, depth: pair.depth + 1, parent });
  }
  return pairs;
}

/** In the order of A, with each span that only B has after the one that it follows there. */
function alignSiblings(a: SpanNode[], b: SpanNode[]): Pick<SpanPair, "a" | "b">[] {
  const matches = a.length > 0 && b.length > 0 ? match(a, b) : new Map<SpanNode, SpanNode>();
  const matched = new Set(matches.values());
  const followers = new Map<SpanNode | undefined, SpanNode[]>();
  let last: SpanNode | undefined;
  for (const node of b) {
    if (matched.has(node)) last = node;
    else if (followers.has(last)) followers.get(last)?.push(node);
    else followers.set(last, [node]);
  }
  const pairs: Pick<SpanPair, "a" | "b">[] = [];
  let waiting = followers.get(undefined) ?? [];
  const flush = () => {
    for (const node of waiting) pairs.push({ b: node });
  };
  for (const node of a) {
    const partner = matches.get(node);
    if (partner) {
      flush();
      waiting = followers.get(partner) ?? [];
    }
    pairs.push({ a: node, b: partner });
  }
  flush();
  return pairs;
}

/** Sequential steps match by their longest common subsequence, and parallel ones by name, in whatever order they began. */
function match(a: SpanNode[], b: SpanNode[]): Matches {
  const matches: Matches = new Map();
  const parallel = new Set<SpanNode>();
  const [inA, inB] = [a, b].map((nodes) => inStableOrder(nodes, parallel));
  const gaps = matchInOrder(inA, inB, callOf, matches);

  function matchInAnyOrder(keyOf: KeyOf): void {
    const matched = new Set(matches.values());
    const free = new Map<string, SpanNode[]>();
    for (const node of inB.toReversed()) {
      const key = keyOf(node.row);
      if (!matched.has(node)) (free.get(key) ?? free.set(key, []).get(key))?.push(node);
    }
    for (const node of inA) {
      const candidates = matches.has(node) ? undefined : free.get(keyOf(node.row));
      const partner = candidates?.at(-1);
      if (partner && (!gaps || parallel.has(node) || parallel.has(partner)))
        matches.set(node, candidates?.pop() as SpanNode);
    }
  }

  // A tool call with the same arguments is the better partner. The rest pair up in the order they began.
  matchInAnyOrder(callOf);
  const taken = new Set([...matches].flat());
  const isFree = (node: SpanNode) => !taken.has(node);
  for (const gap of gaps ?? []) matchInOrder(gap.a.filter(isFree), gap.b.filter(isFree), stepOf, matches);
  matchInAnyOrder(stepOf);
  return matches;
}

/** Sorts each run of overlapping spans by name, and adds them to `parallel`. */
function inStableOrder(nodes: SpanNode[], parallel: Set<SpanNode>): SpanNode[] {
  const waves: SpanNode[][] = [];
  let endMs = Number.NEGATIVE_INFINITY;
  for (const node of nodes) {
    if (node.row.startMs >= endMs) waves.push([]);
    waves[waves.length - 1].push(node);
    endMs = Math.max(endMs, node.row.endMs ?? Number.POSITIVE_INFINITY);
  }
  return waves.flatMap((wave) => {
    if (wave.length === 1) return wave;
    for (const node of wave) parallel.add(node);
    const keyed = wave.map((node) => ({ node, key: stepOf(node.row) }));
    return keyed.sort((x, y) => (x.key < y.key ? -1 : Number(x.key > y.key))).map(({ node }) => node);
  });
}

/** Returns the stretches between matches, or undefined when the lists differ too much. */
function matchInOrder(a: SpanNode[], b: SpanNode[], keyOf: KeyOf, matches: Matches) {
  if (a.length === 0 || b.length === 0) return [];
  const [keysA, keysB] = [a, b].map((nodes) => nodes.map(({ row }) => keyOf(row)));
  const changes = diffArrays(keysA, keysB, { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  const gaps = [{ a: [] as SpanNode[], b: [] as SpanNode[] }];
  let [atA, atB] = [0, 0];
  for (const { added, removed, count } of changes) {
    const gap = gaps[gaps.length - 1];
    for (let left = count; left > 0; left--) {
      if (removed) gap.a.push(a[atA++]);
      else if (added) gap.b.push(b[atB++]);
      else matches.set(a[atA++], b[atB++]);
    }
    if (!added && !removed) gaps.push({ a: [], b: [] });
  }
  return gaps;
}
