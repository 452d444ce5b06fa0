import type { SpanRow } from "./row.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** `GET /api/traces/{traceId}/spans/{spanId}/followers`: the spans of other traces that link to it, newest first. */
export interface OuterFollowers {
  items: { traceId: string; row: SpanRow }[];
  /** Of all of them, listed or not. */
  count: number;
}

/** The spans of this trace that a span links to, such as the sends whose messages it handled. */
export const sourcesOf = ({ byId }: SpanTree, { row }: SpanNode): SpanNode[] =>
  row.links?.flatMap((link) => byId.get(link.spanId) ?? []) ?? [];

/** A message's sender is the span around the send. */
export const senderOf = (source: SpanNode): SpanNode =>
  source.row.category === "routing" ? (source.parent ?? source) : source;

/** The spans that link to this one, or to a message that it sent. */
export function followersOf({ nodes }: SpanTree, node: SpanNode): SpanNode[] {
  const sends = node.children.filter((child) => child.row.category === "routing");
  const ids = new Set([node, ...sends].map(({ row }) => row.id));
  return nodes.filter(
    ({ row }) =>
      (row.category !== "routing" || node.row.category === "routing") &&
      row.links?.some((link) => ids.has(link.spanId)),
  );
}
