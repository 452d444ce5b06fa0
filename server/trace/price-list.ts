import { type ModelName, type Price, type Prices, priceKey, type Rate } from "./cost.ts";

/** Providers that the price list does not know by their name in the GenAI conventions. */
const PROVIDER_IDS = new Map([["x_ai", "x-ai"]]);
const FREE: Price = { input: 0, output: 0 };

/** The prices that held at a time. The list is the one bundled with the package, whose online update is never started. */
export async function pricesOf(models: ModelName[], atMs: number, overrides: Map<string, Price>): Promise<Prices> {
  const prices: Prices = {};
  for (const name of models) {
    const override = overrides.get(name.model);
    prices[priceKey(name)] = override ? { ...override, isOverride: true } : await listPriceOf(name, atMs);
  }
  return prices;
}

async function listPriceOf({ provider, model }: ModelName, atMs: number): Promise<Price | undefined> {
  if (provider === "offline") return FREE;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const providerId = PROVIDER_IDS.get(provider ?? "") ?? provider;
  const listed = calcPrice({}, model, { providerId, timestamp: new Date(atMs) })?.model_price;
  if (!listed) return undefined;
  // Such a model is paid for by the image or by the second, which spans do not count.
  if (listed.input_mtok === undefined && Object.keys(listed).length > 0) return undefined;
  const rate = (key: string): Rate | undefined => listed[key];
  return {
    input: rate("input_mtok") ?? 0,
    output: rate("output_mtok") ?? 0,
    cacheRead: rate("cache_read_mtok"),
    cacheWrite: rate("cache_write_mtok"),
    reasoning: rate("output_reasoning_mtok"),
    perCall: typeof listed.requests_kcount === "number" ? listed.requests_kcount / 1000 : undefined,
  };
}
