import type { SpanNode, SpanTree } from "./tree.ts";

export interface Failures {
  /** By node index: how many spans beneath it failed. */
  below: Uint32Array;
  /** The failures that did not just pass on another, the earliest first. */
  causes: SpanNode[];
}

export function failuresOf({ nodes }: SpanTree): Failures {
  const below = new Uint32Array(nodes.length);
  const causes: SpanNode[] = [];
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    const { error } = node.row;
    if (node.parent) below[node.parent.index] += below[index] + (error ? 1 : 0);
    if (error && !isPassedOn(node)) causes.push(node);
  }
  const failedAt = ({ row }: SpanNode) => row.endMs ?? row.startMs;
  return { below, causes: causes.reverse().sort((a, b) => failedAt(a) - failedAt(b)) };
}

/** An agent carries on after a tool fails, so an error of another type there is a new one. */
const isPassedOn = ({ row, children }: SpanNode): boolean =>
  children.some((child) => child.row.error && (child.row.category !== "tool" || child.row.error === row.error));
