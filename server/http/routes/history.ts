import { z } from "zod";
import { Indexing } from "../../runs/indexing.ts";
import type { TracePage } from "../../trace/history.ts";
import { MAX_QUERY_LENGTH, termsOf } from "../../trace/search-text.ts";
import type { App, Services } from "../services.ts";
import { comparisonRoutes } from "./comparison.ts";
import { withCost } from "./costs.ts";
import { metricRoutes, SourceQuery } from "./metrics.ts";
import { found, TraceParams } from "./traces.ts";

const MAX_TERMS = 16;

const q = z
  .string()
  .max(MAX_QUERY_LENGTH)
  .refine(
    (text) => termsOf(text).length <= MAX_TERMS,
    `Search for at most ${MAX_TERMS} words, or put a phrase in quotes`,
  )
  .optional();
const flag = z.stringbool().optional();
const number = z.coerce.number().optional();
const limit = z.coerce.number().int().min(1).max(200).default(50);

const TraceQuery = SourceQuery.extend({
  q,
  status: z.enum(["running", "paused", "completed", "failed", "cancelled", "interrupted"]).optional(),
  errors: flag,
  pinned: flag,
  builds: flag,
  from: number,
  to: number,
  before: z
    .string()
    .regex(/^[\d.e+-]+_\w+$/, "Give the cursor of the last trace")
    .optional(),
  limit,
});

const LogQuery = SourceQuery.extend({
  q,
  severity: number,
  trace: z.string().toLowerCase().optional(),
  before: z.coerce.number().int().optional(),
  limit,
});

/** The views across traces. */
export function historyRoutes(app: App, services: Services): void {
  const { store, feed, runs, settings } = services;
  const indexing = new Indexing(store.indexer, feed);
  app.addHook("preClose", async () => indexing.close());
  // Visitors cannot search.
  if (settings.mode === "user") indexing.close();
  metricRoutes(app, services, indexing);
  comparisonRoutes(app, services);

  const listingOf = (traceId: string) => found(store.history.get(traceId), `trace ${traceId}`);
  const ofTrace = { schema: { params: TraceParams } };

  app.get("/api/traces", { schema: { querystring: TraceQuery } }, async ({ query }): Promise<TracePage> => {
    const behind = query.q ? await indexing.catchUp() : 0;
    const { items, hasMore } = store.history.list(query);
    return { items: await Promise.all(items.map((listing) => withCost(store, listing))), hasMore, behind };
  });

  app.get("/api/traces/:traceId/listing", ofTrace, ({ params }) => listingOf(params.traceId));

  app.get(
    "/api/traces/:traceId/match",
    { schema: { params: TraceParams, querystring: z.object({ q }) } },
    ({ params, query }) => ({ match: store.search.match(params.traceId, termsOf(query.q ?? "")) }),
  );

  app.patch(
    "/api/traces/:traceId",
    { schema: { params: TraceParams, body: z.strictObject({ pinned: z.boolean() }) } },
    ({ params, body }) => {
      store.history.setPinned(params.traceId, body.pinned);
      feed.announce("traces");
      return listingOf(params.traceId);
    },
  );

  app.delete("/api/traces/:traceId", ofTrace, async ({ params: { traceId } }) => {
    const { runId } = found(store.traces.owner(traceId), `trace ${traceId}`);
    const unfinished = () => store.runs.inTrace(traceId).find(({ id }) => runs.active(id));
    for (let run = unfinished(); run; run = unfinished()) await runs.cancel(run.id);
    store.eraser.trace(traceId);
    feed.announce("traces");
    if (runId) feed.announce("conversations");
    return { traceId, deleted: true };
  });

  app.get("/api/logs", { schema: { querystring: LogQuery } }, async ({ query }) => {
    const behind = query.q ? await indexing.catchUp() : 0;
    return { ...store.logs.list(query), behind };
  });

  app.get("/api/logs/:key", { schema: { params: z.object({ key: z.coerce.number().int() }) } }, ({ params }) =>
    found(store.logs.get(params.key), `log record ${params.key}`),
  );
}
