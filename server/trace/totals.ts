import { addUsage, isKnown, type Usage } from "../protocol/usage.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** The usage of each subtree. A span's own figure counts only when nothing that it covers reports one. */
export function usageByNode(tree: SpanTree): Map<SpanNode, Usage> {
  const totals = new Map<SpanNode, Usage>();
  for (const node of tree.nodes.toReversed()) {
    let total: Usage = {};
    let isCovered = false;
    for (const child of node.children) {
      const usage = totals.get(child);
      if (!usage) continue;
      total = addUsage(total, usage);
      // Model calls made inside a tool are not part of the calling agent's figure.
      isCovered ||= child.row.category !== "tool";
    }
    if (!isCovered) total = addUsage(total, node.row.usage);
    if (isKnown(total)) totals.set(node, total);
  }
  return totals;
}

export function totalUsage(tree: SpanTree): Usage {
  const totals = usageByNode(tree);
  return tree.roots.reduce<Usage>((sum, root) => addUsage(sum, totals.get(root)), {});
}
