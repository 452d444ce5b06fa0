import { z } from "zod";
import { Refusal } from "../../protocol/failure.ts";
import type { App, Services } from "../services.ts";

const hexId = z.string().toLowerCase();
export const TraceParams = z.object({ traceId: hexId });
export const SpanParams = TraceParams.extend({ spanId: hexId });

export function found<T>(value: T | undefined, what: string): T {
  if (value !== undefined) return value;
  throw new Refusal(404, "not_found", `There is no ${what}. It may have been deleted, or tracing was off.`);
}

export function traceRoutes(app: App, { store }: Services): void {
  app.get("/api/traces/:traceId", { schema: { params: TraceParams } }, ({ params }) =>
    found(store.traces.summary(params.traceId), `trace ${params.traceId}`),
  );

  // Unlike the summary, this does not read the trace's spans.
  app.get("/api/traces/:traceId/owner", { schema: { params: TraceParams } }, ({ params }) => {
    const { service, runId, pinned } = found(store.traces.owner(params.traceId), `trace ${params.traceId}`);
    return { service, pinned, run: runId && store.runs.get(runId) };
  });

  app.get("/api/traces/:traceId/spans/:spanId", { schema: { params: SpanParams } }, ({ params }) =>
    found(store.traces.detail(params.traceId, params.spanId), `span ${params.spanId}`),
  );

  app.get(
    "/api/traces/:traceId/spans/:spanId/followers",
    { schema: { params: SpanParams, querystring: z.object({ limit: z.coerce.number().int().min(1).default(10) }) } },
    ({ params, query }) => store.traces.followers(params.traceId, params.spanId, query.limit),
  );
}
