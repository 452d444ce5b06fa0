import { calcPrice, findProvider } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyRows, row } from "../testing/rows.ts";
import { chargesOf, costOfCharges } from "./charges.ts";
import { billedSpans, costByNode, modelsOf, totalCost, usdOf } from "./cost.ts";
import { pricesOf } from "./price-list.ts";
import { totalUsage, usageByNode } from "./totals.ts";
import { buildTree } from "./tree.ts";

const AT_MS = Date.UTC(2026, 5, 1);
// A dollar a token in, and ten out.
const OVERRIDES = new Map([["m", { input: 1e6, output: 1e7, cacheRead: 1e5 }]]);
const used = (inputTokens, outputTokens, rest = {}) => ({ model: "m", usage: { inputTokens, outputTokens, ...rest } });
const chat = { category: "model" as const };

async function costOf(...rows) {
  const tree = buildTree(rows);
  const billed = billedSpans(tree, usageByNode(tree));
  return totalCost(billed, await pricesOf(modelsOf(billed), AT_MS, OVERRIDES));
}

test("usage on both an agent and its model calls is paid once", async () => {
  const calls = [row("a/1", 0, 1, { ...chat, ...used(2, 1) }), row("a/2", 1, 2, { ...chat, ...used(3, 1) })];
  expect(await costOf(row("a", 0, 2, used(5, 2)), ...calls)).toEqual({ usd: 25, pricedCalls: 2, unpricedCalls: 0 });
});

test("the stored charges of a trace cost what its calls do, on either side of a tier", () => {
  const prices = { "/m": { input: { base: 1, tiers: [{ start: 100_000, price: 3 }] }, output: 7, perCall: 0.01 } };
  const count = fc.option(fc.nat(150_000), { nil: undefined });
  const call = fc.tuple(count, count, fc.constantFrom("m", "other"), fc.boolean());
  const property = fc.property(fc.array(call), (calls) => {
    const rows = calls.map(([input, output, model, isReplayed], index) =>
      row(`r${index}`, 0, 1, { ...chat, ...used(input, output), model, tags: { "devui.replayed": isReplayed } }),
    );
    const tree = buildTree(rows);
    const billed = billedSpans(tree, usageByNode(tree));
    const { usd, ...counts } = totalCost(billed, prices);
    const stored = JSON.parse(JSON.stringify(chargesOf(billed)));
    expect(costOfCharges(stored, prices)).toEqual({ usd: expect.closeTo(usd, 8), ...counts });
  });
  fc.assert(property, { seed: 7 });
});

test("an agent's usage stands in for model calls that report none", async () => {
  const cost = await costOf(row("a", 0, 2, used(5, 2)), row("a/1", 0, 1, chat));
  expect(cost).toEqual({ usd: 25, pricedCalls: 1, unpricedCalls: 0 });
});

test("cached tokens are a part of the input", async () => {
  expect((await costOf(row("a", 0, 1, { ...chat, ...used(100, 0, { cacheReadTokens: 90 }) }))).usd).toBe(10 + 9);
});

test.each([
  ["no usage", { model: "m" }],
  ["no output count", used(5, undefined)],
  ["a model that is not listed", { ...used(5, 2), model: "home-made", provider: "openai" }],
  ["a listed model at a provider that is not", { ...used(5, 2), model: "gpt-4o", provider: "ollama" }],
])("%s is unknown, not free", async (_, fields) => {
  expect(await costOf(row("a", 0, 1, { ...chat, ...fields }))).toEqual({ usd: 0, pricedCalls: 0, unpricedCalls: 1 });
});

test.each(["devui.replayed", "devui.injected"])("a call marked %s costs nothing", async (tag) => {
  const cost = await costOf(row("a", 0, 1, { ...chat, ...used(5, 2), tags: { [tag]: true } }));
  expect(cost).toEqual({ usd: 0, pricedCalls: 1, unpricedCalls: 0 });
});

test.each(["openai", "azure.ai.openai", "anthropic", "gcp.gemini", "aws.bedrock", "mistral_ai", "x_ai"])(
  "the list has prices under the conventions' name %s",
  async (provider) => {
    const listedAs = { "azure.ai.openai": "openai", x_ai: "x-ai" }[provider] ?? provider;
    const models = findProvider({ providerId: listedAs }).models.map(({ id }) => ({ provider, model: id }));
    expect(Object.values(await pricesOf(models, AT_MS, new Map())).some(Boolean)).toBe(true);
  },
);

test("agrees with the price package's own sums, tiers and caches included", async () => {
  const models = ["openai", "anthropic", "google", "perplexity"].flatMap((provider) =>
    findProvider({ providerId: provider }).models.map(({ id }) => ({ provider, model: id })),
  );
  const prices = await pricesOf(models, AT_MS, new Map());
  const priced = fc.constantFrom(...models.filter(({ provider, model }) => prices[`${provider}/${model}`]));
  const count = fc.nat(150_000);
  const property = fc.property(priced, fc.tuple(count, count, count, count, count), ({ provider, model }, counts) => {
    const [plain, read, written, said, reasoned] = counts;
    const [inputTokens, outputTokens] = [plain + read + written, said + reasoned];
    const ours = {
      inputTokens,
      outputTokens,
      cacheReadTokens: read,
      cacheWriteTokens: written,
      reasoningTokens: reasoned,
    };
    const theirs = {
      input_tokens: inputTokens,
      output_tokens: outputTokens,
      cache_read_tokens: read,
      cache_write_tokens: written,
      output_reasoning_tokens: reasoned,
    };
    const expected = calcPrice(theirs, model, { providerId: provider, timestamp: new Date(AT_MS) }).total_price;
    expect(usdOf(ours, prices[`${provider}/${model}`])).toBeCloseTo(expected, 9);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test("in any trace, the tokens that are paid for are the tokens that are counted", () => {
  const counts = fc.array(fc.option(fc.nat(50), { freq: 2 }), { minLength: 25, maxLength: 25 });
  const property = fc.property(anyRows, counts, (rows, tokens) => {
    const tree = buildTree(rows.map((row, i) => (tokens[i] === null ? row : { ...row, ...used(tokens[i], 0) })));
    const billed = billedSpans(tree, usageByNode(tree));
    const costs = costByNode(tree, billed, { "/m": OVERRIDES.get("m") });
    expect(tree.roots.reduce((sum, { index }) => sum + (costs[index]?.usd ?? 0), 0)).toBe(
      totalUsage(tree).inputTokens ?? 0,
    );
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
