// What a trace is paid for, in few enough bytes to be stored with its totals. Prices change, so they are applied later.
import { addUsage, type Usage } from "../protocol/usage.ts";
import {
  addCost,
  type Cost,
  type ModelName,
  modelOf,
  NO_COST,
  type Prices,
  priceKey,
  usdOf,
  wasStoodIn,
} from "./cost.ts";
import type { SpanNode } from "./tree.ts";

/** Calls of one model that are priced alike, and their usage together. */
export interface Charge extends ModelName {
  calls: number;
  usage: Usage;
  isFree?: true;
}

/** No price has a tier that starts below this many input tokens, so smaller calls can be added up. */
const BELOW_TIERS = 32_000;

export function chargesOf(billed: SpanNode[]): Charge[] {
  const charges = new Map<string, Charge>();
  for (const { row } of billed) {
    const { usage = {} } = row;
    const isFree = wasStoodIn(row) || undefined;
    const size = (usage.inputTokens ?? 0) < BELOW_TIERS ? 0 : usage.inputTokens;
    const key = [
      priceKey(modelOf(row)),
      isFree,
      size,
      usage.inputTokens === undefined,
      usage.outputTokens === undefined,
    ].join();
    const known = charges.get(key);
    charges.set(key, { ...modelOf(row), isFree, calls: (known?.calls ?? 0) + 1, usage: addUsage(usage, known?.usage) });
  }
  return [...charges.values()];
}

export const costOfCharges = (charges: Charge[], prices: Prices): Cost =>
  charges.reduce((sum, { calls, usage, isFree, ...model }) => {
    const mean = Object.fromEntries(Object.entries(usage).map(([name, count]) => [name, count / calls]));
    const usd = isFree ? 0 : usdOf(mean, prices[priceKey(model)]);
    const own = usd === undefined ? { unpricedCalls: calls } : { usd: usd * calls, pricedCalls: calls };
    return addCost(sum, { ...NO_COST, ...own });
  }, NO_COST);
