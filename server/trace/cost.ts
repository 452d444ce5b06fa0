import { DEBUG_TAGS } from "../protocol/debug.ts";
import type { Usage } from "../protocol/usage.ts";
import type { SpanRow } from "./row.ts";
import { countsOwnUsage } from "./totals.ts";
import type { SpanNode, SpanTree } from "./tree.ts";

/** US dollars per million tokens. The last tier whose `start` the prompt exceeds holds for the whole call. */
export type Rate = number | { base: number; tiers: { start: number; price: number }[] };

/** Cached tokens without a rate of their own cost as much as other input, and reasoning as much as other output. */
export interface Price {
  input: Rate;
  output: Rate;
  cacheRead?: Rate;
  cacheWrite?: Rate;
  reasoning?: Rate;
  /** Dollars, on top of the tokens. */
  perCall?: number;
  /** Set by the user, and not from the price list. */
  isOverride?: boolean;
}

export interface ModelName {
  provider?: string;
  model: string;
}

/** By `priceKey`. A model that has no price is absent. */
export type Prices = Record<string, Price | undefined>;

/** `usd` is for the calls that could be priced, so it is a lower bound while some could not. */
export interface Cost {
  usd: number;
  pricedCalls: number;
  unpricedCalls: number;
}

export const NO_COST: Cost = { usd: 0, pricedCalls: 0, unpricedCalls: 0 };

export const addCost = (a: Cost, b: Cost = NO_COST): Cost => ({
  usd: a.usd + b.usd,
  pricedCalls: a.pricedCalls + b.pricedCalls,
  unpricedCalls: a.unpricedCalls + b.unpricedCalls,
});

export const priceKey = ({ provider = "", model }: ModelName): string => `${provider}/${model}`;

/** An agent's span names its framework as the provider, which says nothing about the price. */
export const modelOf = ({ category, provider, model = "" }: SpanRow): ModelName => ({
  provider: category === "model" ? provider : undefined,
  model,
});

/** Undefined unless the price and both counts are known. */
export function usdOf(usage: Usage | undefined, price: Price | undefined): number | undefined {
  if (!price) return undefined;
  // An embedding model has no output to count.
  const { inputTokens, outputTokens = price.output === 0 ? 0 : undefined } = usage ?? {};
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  const read = Math.min(usage?.cacheReadTokens ?? 0, inputTokens);
  const written = Math.min(usage?.cacheWriteTokens ?? 0, inputTokens - read);
  const reasoned = Math.min(usage?.reasoningTokens ?? 0, outputTokens);
  const at = (rate: Rate) =>
    typeof rate === "number" ? rate : (rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base);
  const micros =
    (inputTokens - read - written) * at(price.input) +
    read * at(price.cacheRead ?? price.input) +
    written * at(price.cacheWrite ?? price.input) +
    (outputTokens - reasoned) * at(price.output) +
    reasoned * at(price.reasoning ?? price.output);
  return micros / 1e6 + (price.perCall ?? 0);
}

/**
 * The spans that are paid for, each once: those whose own usage counts, and finished model calls that report none,
 * unless the agent above them reports it in their place.
 */
export function billedSpans({ nodes }: SpanTree, usage: Map<SpanNode, Usage>): SpanNode[] {
  const counted = new Set<SpanNode | undefined>();
  return nodes.filter((node) => {
    if (node.row.usage) return countsOwnUsage(node, usage) && counted.add(node);
    return (
      node.row.category === "model" && node.row.endMs !== undefined && !usage.has(node) && !counted.has(node.parent)
    );
  });
}

export function modelsOf(billed: SpanNode[]): ModelName[] {
  const models = new Map<string, ModelName>();
  for (const { row } of billed) if (row.model) models.set(priceKey(modelOf(row)), modelOf(row));
  return [...models.values()];
}

/** A reply that was replayed from a recording, or written by hand, cost nothing. */
export const wasStoodIn = (row?: SpanRow): boolean =>
  Boolean(row?.tags?.[DEBUG_TAGS.REPLAYED] || row?.tags?.[DEBUG_TAGS.INJECTED]);

export function costOfCall(row: SpanRow, prices: Prices): Cost {
  const usd = wasStoodIn(row) ? 0 : usdOf(row.usage, prices[priceKey(modelOf(row))]);
  return usd === undefined ? { ...NO_COST, unpricedCalls: 1 } : { ...NO_COST, usd, pricedCalls: 1 };
}

export const totalCost = (billed: SpanNode[], prices: Prices): Cost =>
  billed.reduce((sum, { row }) => addCost(sum, costOfCall(row, prices)), NO_COST);

/** By node index: the cost of each subtree that has any. */
export function costByNode({ nodes }: SpanTree, billed: SpanNode[], prices: Prices): (Cost | undefined)[] {
  const costs = new Array<Cost | undefined>(nodes.length);
  for (const { index, row } of billed) costs[index] = costOfCall(row, prices);
  for (let index = nodes.length - 1; index >= 0; index--) {
    const cost = costs[index];
    const { parent } = nodes[index];
    if (cost && parent) costs[parent.index] = addCost(cost, costs[parent.index]);
  }
  return costs;
}
