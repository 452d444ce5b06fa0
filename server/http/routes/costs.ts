import { setImmediate as breathe } from "node:timers/promises";
import { z } from "zod";
import type { Store } from "../../store/store.ts";
import { costOfCharges } from "../../trace/charges.ts";
import { addCost, billedSpans, type Cost, modelsOf, NO_COST, priceKey, totalCost } from "../../trace/cost.ts";
import type { TraceListing } from "../../trace/history.ts";
import { pricesOf } from "../../trace/price-list.ts";
import { usageByNode } from "../../trace/totals.ts";
import { buildTree } from "../../trace/tree.ts";
import type { App, Services } from "../services.ts";
import { found, TraceParams } from "./traces.ts";

const MAX_MODELS = 1000;
const MAX_DATE_MS = 8.64e15;

const Lookup = z.object({
  models: z.array(z.object({ provider: z.string().optional(), model: z.string() })).max(MAX_MODELS),
  atMs: z.number().min(0).max(MAX_DATE_MS),
});

const rate = z.number().min(0).max(1e6);
const Override = z.object({
  model: z.string().min(1).max(1000),
  price: z
    .strictObject({ input: rate, output: rate, cacheRead: rate.optional(), cacheWrite: rate.optional() })
    .nullable(),
});

async function costOfTrace(store: Store, traceId: string): Promise<Cost> {
  const tree = buildTree(store.traces.rows(traceId));
  const billed = billedSpans(tree, usageByNode(tree));
  const prices = await pricesOf(modelsOf(billed), tree.roots[0]?.row.startMs ?? 0, store.priceOverrides.all());
  return totalCost(billed, prices);
}

/** From what was stored when the trace was listed. */
export async function withCost(store: Store, listing: TraceListing): Promise<TraceListing> {
  const charges = store.traces.charges(listing.traceId);
  if (charges.length === 0) return listing;
  const models = new Map(charges.flatMap((charge) => (charge.model ? [[priceKey(charge), charge]] : [])));
  const prices = await pricesOf([...models.values()], listing.startMs, store.priceOverrides.all());
  return { ...listing, cost: costOfCharges(charges, prices) };
}

export function costRoutes(app: App, { store, feed }: Services): void {
  app.post("/api/prices/lookup", { schema: { body: Lookup } }, ({ body }) =>
    pricesOf(body.models, body.atMs, store.priceOverrides.all()),
  );

  app.post("/api/prices", { schema: { body: Override } }, ({ body }) => {
    store.priceOverrides.set(body.model, body.price);
    feed.announce("prices");
    feed.announce("traces");
    return body;
  });

  app.get("/api/traces/:traceId/cost", { schema: { params: TraceParams } }, ({ params: { traceId } }) => {
    found(store.traces.owner(traceId), `trace ${traceId}`);
    return costOfTrace(store, traceId);
  });

  app.get("/api/conversations/:id/cost", { schema: { params: z.object({ id: z.string() }) } }, async ({ params }) => {
    found(store.conversations.get(params.id), `conversation ${params.id}`);
    const runs = store.runs.list(params.id, { limit: Number.MAX_SAFE_INTEGER - 1 }).items;
    let cost = NO_COST;
    for (const traceId of new Set(runs.map((run) => run.traceId))) {
      const isTraced = traceId && store.traces.owner(traceId);
      cost = addCost(cost, isTraced ? await costOfTrace(store, traceId) : { ...NO_COST, unpricedCalls: 1 });
      await breathe();
    }
    return { ...cost, runCount: runs.length };
  });
}
