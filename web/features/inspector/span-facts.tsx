import { durationOf } from "../../../server/trace/intervals.ts";
import { selfTimeOf } from "../../../server/trace/time.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { formatCost, formatDuration, formatTokens } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Elapsed } from "./span-label.tsx";

/** A span's figures, on a line or two. */
export function SpanFacts({ trace, node }: { trace: OpenTrace; node: SpanNode }) {
  const { row } = node;
  const usage = trace.usage.get(node);
  const cost = trace.costs?.[node.index];
  const isDone = row.endMs !== undefined;
  const withPart = (count?: number, ...parts: [number | undefined, string][]) => {
    const named = parts.flatMap(([part, name]) => (part ? [`${formatTokens(part)} ${name}`] : []));
    return named.length > 0 ? `${formatTokens(count)} (${named.join(", ")})` : formatTokens(count);
  };
  const facts = {
    Time: isDone ? formatDuration(durationOf(row, 0)) : <Elapsed sinceMs={row.startMs} />,
    Self: isDone && node.children.length > 0 && formatDuration(selfTimeOf(node, row.endMs ?? 0)),
    Start: `+${formatDuration(row.startMs - trace.totals.startMs)}`,
    "First token": row.firstTokenMs !== undefined && formatDuration(row.firstTokenMs - row.startMs),
    In: usage && withPart(usage.inputTokens, [usage.cacheReadTokens, "cached"], [usage.cacheWriteTokens, "to cache"]),
    Out: usage && withPart(usage.outputTokens, [usage.reasoningTokens, "reasoning"]),
    Tokens: !usage && isDone && row.category === "model" && "unknown",
    Cost: cost && formatCost(cost),
    Delivery: row.tags?.["edge_group.delivery_status"]?.toString(),
  };
  return (
    <dl className="flex flex-wrap gap-x-3.5 gap-y-0.5 px-3 text-xs tabular-nums">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="flex gap-1">
              <dt className="text-faint">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
