import { toText } from "../protocol/json.ts";
import { DEVUI } from "../protocol/workflow.ts";
import { groupBy } from "./group-by.ts";
import type { SpanRow } from "./row.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** Something that did not fail but is probably not what was meant. */
export interface Finding {
  text: string;
  /** Where it first happened. */
  node: SpanNode;
  /** How many spans gave this same finding. */
  count: number;
}

type Rule = (nodes: SpanNode[], isOver: boolean) => Iterable<[node: SpanNode, text: string]>;

const tag = ({ tags }: SpanRow, key: string): string => [tags?.[key] ?? []].flat().map(toText).join(", ");
const statusOf = ({ row }: SpanNode) => row.tags?.["edge_group.delivery_status"];

const endings: Rule = function* (nodes) {
  for (const node of nodes) {
    const { category, subject, name, finishReason, tags, events } = node.row;
    if (tags?.["devui.limit"]) {
      yield [node, `${subject ?? name} hit its ${tag(node.row, "devui.limit")} limit and had to answer without tools`];
    }
    if (category !== "model") continue;
    if (finishReason === "length") yield [node, "An answer was cut off at the output token limit"];
    if (finishReason === "content_filter") yield [node, "An answer was stopped by the provider's content filter"];
    if (events?.some((event) => event.name === "retry")) yield [node, "A model request failed and was retried"];
  }
};

const repeatedCalls: Rule = function* (nodes) {
  const calls = nodes.filter(({ row }) => row.inputHash !== undefined);
  for (const group of groupBy(calls, ({ row }) => `${row.inputHash} ${row.subject ?? row.name}`)) {
    const { subject, name, error } = group[0].row;
    // One more try after a failure is what an agent should do.
    if (group.length < (error ? 3 : 2)) continue;
    yield [group[1], `${subject ?? name} was called ${group.length} times with the same arguments`];
  }
};

/** A false condition or another target is routing, unless no edge takes the message. A wrong type is always told. */
const droppedMessages: Rule = function* (nodes, isOver) {
  const routed = nodes.filter(statusOf);
  if (!isOver && !routed.some((edge) => statusOf(edge) === "dropped type mismatch")) return;
  for (const edges of groupBy(routed, ({ row }) => row.links?.at(-1)?.spanId ?? row.id)) {
    const having = (status: string) => edges.find((edge) => statusOf(edge) === status);
    const isLost = edges.every((edge) => toText(statusOf(edge)).startsWith("dropped"));
    const refused = having("dropped type mismatch");
    if (!refused && !isLost) continue;
    const message = `A message from ${tag(edges[0].row, "message.source_id") || "an executor"} was dropped`;
    if (refused) {
      const target = tag(refused.row, DEVUI.REFUSED_BY) || "its target";
      yield [refused, `${message}${isLost ? "" : " on one edge"}: ${target} does not take its type`];
    } else if (isOver && edges[0].row.links) {
      // Without a link to its message, nothing would tell whether another edge took it.
      const unmet = having("dropped condition false");
      yield [unmet ?? edges[0], `${message}: ${unmet ? "no condition was true" : "no edge leads to its target"}`];
    }
  }
};

const unfilledFanIns: Rule = function* (nodes, isOver) {
  if (!isOver || !nodes.some((node) => statusOf(node) === "buffered")) return;
  const taken = nodes.filter((node) => statusOf(node) === "buffered" || statusOf(node) === "delivered");
  for (const group of groupBy(taken, ({ row }) => `${tag(row, DEVUI.WORKFLOW_PATH)} ${tag(row, "edge_group.id")}`)) {
    const last = group[group.length - 1];
    if (statusOf(last) !== "buffered") continue;
    const awaited = tag(last.row, DEVUI.AWAITED_SOURCES);
    const more = Number(tag(last.row, DEVUI.AWAITED_COUNT)) - [last.row.tags?.[DEVUI.AWAITED_SOURCES]].flat().length;
    const missing = more > 0 ? `${awaited} and ${more} more` : awaited;
    yield [last, `A fan-in never filled${missing && `: nothing came from ${missing}`}`];
  }
};

const RULES = [droppedMessages, unfilledFanIns, endings, repeatedCalls];

export function findingsOf({ nodes, roots }: SpanTree): Finding[] {
  const isOver = roots.every(({ row }) => row.endMs !== undefined);
  const findings = new Map<string, Finding>();
  for (const rule of RULES) {
    for (const [node, text] of rule(nodes, isOver)) {
      const finding = findings.get(text) ?? { text, node, count: 0 };
      finding.count++;
      findings.set(text, finding);
    }
  }
  return [...findings.values()];
}
