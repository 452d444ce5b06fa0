import { useMemo, useState } from "react";
import { addUsage, type Usage } from "../../../server/protocol/usage.ts";
import { addCost, type Cost, costOfCall, modelOf, NO_COST, priceKey } from "../../../server/trace/cost.ts";
import { useConversationCost } from "../../state/prices.ts";
import { formatCost, formatCount, formatNumber, formatTokens } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Paged } from "./paged.tsx";
import { PriceDialog } from "./price-dialog.tsx";
import { Section } from "./section.tsx";

interface ModelTotal {
  key: string;
  model: string;
  usage: Usage;
  cost: Cost;
}

function totalsByModel({ billed, prices = {} }: Pick<OpenTrace, "billed" | "prices">): ModelTotal[] {
  const totals = new Map<string, ModelTotal>();
  for (const { row } of billed) {
    const key = priceKey(modelOf(row));
    const total = totals.get(key) ?? { key, model: row.model ?? "", usage: {}, cost: NO_COST };
    total.usage = addUsage(total.usage, row.usage);
    total.cost = addCost(total.cost, costOfCall(row, prices));
    totals.set(key, total);
  }
  return [...totals.values()].sort((a, b) => b.cost.usd - a.cost.usd);
}

const GRID = "grid grid-cols-[minmax(0,1fr)_repeat(4,auto)] items-center gap-x-4 text-right text-xs/6 tabular-nums";

/** Tokens and cost by model, and what the whole conversation has cost. */
export function Tokens({ trace: { billed, prices, run } }: { trace: OpenTrace }) {
  const totals = useMemo(() => totalsByModel({ billed, prices }), [billed, prices]);
  const conversation = useConversationCost(run);
  const [edited, setEdited] = useState<ModelTotal>();
  return (
    <Section title="Where the tokens went">
      <div className={GRID}>
        {["Model", "Calls", "In", "Out", "Cost"].map((heading) => (
          <span key={heading} className="text-2xs text-faint first:text-left">
            {heading}
          </span>
        ))}
        <Paged items={totals} size={10}>
          {(total) => {
            const { key, model, usage, cost } = total;
            const price = prices?.[key];
            return (
              <div key={key} className="contents">
                <span className="truncate text-left" title={model}>
                  {model || "Unnamed model"}
                </span>
                <span>{formatNumber(cost.pricedCalls + cost.unpricedCalls)}</span>
                <span>
                  {formatTokens(usage.inputTokens)}
                  {!!usage.cacheReadTokens && (
                    <span className="text-faint"> ({formatTokens(usage.cacheReadTokens)} cached)</span>
                  )}
                </span>
                <span>{formatTokens(usage.outputTokens)}</span>
                {model && prices ? (
                  <button
                    type="button"
                    title={price && `At ${price.isOverride ? "your price" : "the list price"}. Click to change it.`}
                    onClick={() => setEdited(total)}
                    className="text-right text-accent hover:underline"
                  >
                    {price ? formatCost(cost) : "Set a price"}
                  </button>
                ) : (
                  <span>{!model && "unknown"}</span>
                )}
              </div>
            );
          }}
        </Paged>
      </div>
      {conversation && conversation.runCount > 1 && (
        <p className="flex justify-between border-t pt-2 text-xs tabular-nums">
          <span className="text-muted">Whole conversation, {formatCount(conversation.runCount, "run")}</span>{" "}
          {formatCost(conversation)}
        </p>
      )}
      {edited && <PriceDialog model={edited.model} price={prices?.[edited.key]} onClose={() => setEdited(undefined)} />}
    </Section>
  );
}
