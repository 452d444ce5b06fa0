import { addUsage, isKnown, type Usage } from "../protocol/usage.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/**
 * A span's own figure counts only when nothing that it covers reports one.
 * Model calls made inside a tool are not part of the calling agent's figure.
 */
export const countsOwnUsage = ({ children }: SpanNode, totals: Map<SpanNode, Usage>): boolean =>
  !children.some((child) => child.row.category !== "tool" && totals.has(child));

/** The usage of each subtree that has any. */
export function usageByNode({ nodes }: SpanTree): Map<SpanNode, Usage> {
  const totals = new Map<SpanNode, Usage>();
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = nodes[index];
    let total = node.row.usage && countsOwnUsage(node, totals) ? node.row.usage : undefined;
    for (const child of node.children) {
      const usage = totals.get(child);
      if (usage) total = addUsage(usage, total);
    }
    if (isKnown(total)) totals.set(node, total);
  }
  return totals;
}

export const totalUsage = (tree: SpanTree, totals = usageByNode(tree)): Usage =>
  tree.roots.reduce<Usage>((sum, root) => addUsage(sum, totals.get(root)), {});
