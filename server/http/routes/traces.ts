import { z } from "zod";
import { Refusal } from "../../protocol/failure.ts";
import type { App, Services } from "../services.ts";

const hexId = z.string().toLowerCase();
export const TraceParams = z.object({ traceId: hexId });

export function found<T>(value: T | undefined, what: string): T {
  if (value !== undefined) return value;
  throw new Refusal(404, "not_found", `There is no ${what}. It may have been deleted, or tracing was off.`);
}

export function traceRoutes(app: App, { store }: Services): void {
  app.get("/api/traces/:traceId", { schema: { params: TraceParams } }, ({ params }) =>
    found(store.traces.summary(params.traceId), `trace ${params.traceId}`),
  );

  app.get(
    "/api/traces/:traceId/spans/:spanId",
    { schema: { params: TraceParams.extend({ spanId: hexId }) } },
    ({ params }) => found(store.traces.detail(params.traceId, params.spanId), `span ${params.spanId}`),
  );
}
