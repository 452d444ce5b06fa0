// Only what passes through our own runtime can be replayed, forked or stopped.
import type { SpanNode, SpanTree } from "./tree.ts";

/** The provider that the spans of our agents name. */
export const AGENT_PROVIDER = "microsoft.agent_framework";

export const isOurAgent = (node: SpanNode | undefined): boolean =>
  node?.row.category === "agent" && node.row.provider === AGENT_PROVIDER;

/** Other libraries that user code calls make model and tool spans too. */
export const isOurCall = ({ row, parent }: SpanNode): boolean =>
  (row.category === "model" || row.category === "tool") && isOurAgent(parent);

/** A function, or another framework's agent, that ran no agent of ours. A replay would only run it again. */
export const isAllForeign = ({ nodes }: SpanTree): boolean =>
  nodes[0]?.row.category === "agent" && !nodes.some(isOurAgent);
