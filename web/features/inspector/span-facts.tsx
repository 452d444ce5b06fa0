import { durationOf } from "../../../server/trace/intervals.ts";
import { selfTimeOf } from "../../../server/trace/time.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { formatCost, formatDuration, formatTokens, formatUsage } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Elapsed } from "./span-label.tsx";

/** A span's figures, on a line or two. */
export function SpanFacts({ trace, node }: { trace: OpenTrace; node: SpanNode }) {
  const { row } = node;
  const usage = trace.usage.get(node);
  const cost = trace.costs?.[node.index];
  const isDone = row.endMs !== undefined;
  const facts = {
    Time: isDone ? formatDuration(durationOf(row, 0)) : <Elapsed sinceMs={row.startMs} />,
    Self: isDone && node.children.length > 0 && formatDuration(selfTimeOf(node, row.endMs ?? 0)),
    Start: `+${formatDuration(row.startMs - trace.totals.startMs)}`,
    "First token": row.firstTokenMs !== undefined && formatDuration(row.firstTokenMs - row.startMs),
    Tokens: usage ? formatUsage(usage) : isDone && row.category === "model" && "unknown",
    Cached: usage?.cacheReadTokens && formatTokens(usage.cacheReadTokens),
    "Written to cache": usage?.cacheWriteTokens && formatTokens(usage.cacheWriteTokens),
    Reasoning: usage?.reasoningTokens && formatTokens(usage.reasoningTokens),
    Cost: cost && formatCost(cost),
    Delivery: row.tags?.["edge_group.delivery_status"]?.toString(),
  };
  return (
    <dl className="flex flex-wrap gap-x-3.5 gap-y-0.5 px-3 text-xs tabular-nums">
      {Object.entries(facts).map(
        ([name, value]) =>
          !!value && (
            <div key={name} className="flex gap-1">
              <dt className="text-faint">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
