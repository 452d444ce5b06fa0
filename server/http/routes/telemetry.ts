import { z } from "zod";
import { MAX_FILE_BYTES } from "../../otlp/limits.ts";
import type { App, Services } from "../services.ts";
import { found, TraceParams } from "./traces.ts";

const ExportQuery = z.object({ content: z.stringbool().default(true), logs: z.stringbool().default(false) });

export function telemetryRoutes(app: App, { store, telemetry }: Services): void {
  app.get("/api/telemetry", () => telemetry.status());

  app.get("/api/services", () => store.services.list());

  app.get(
    "/api/workflows/:workflowId/definition",
    { schema: { params: z.object({ workflowId: z.string() }) } },
    ({ params }) => found(store.definitions.get(params.workflowId), `definition of the workflow ${params.workflowId}`),
  );

  app.get(
    "/api/traces/:traceId/otlp",
    { schema: { params: TraceParams, querystring: ExportQuery } },
    async ({ params: { traceId }, query }, reply) => {
      const { exportTrace } = await import("../../otlp/files.ts");
      found(store.traces.owner(traceId), `trace ${traceId}`);
      const signals = { spans: store.traces.spans(traceId), logs: query.logs ? store.traces.logs(traceId) : [] };
      return reply
        .type(query.logs ? "application/jsonl" : "application/json")
        .send(exportTrace(signals, { withContent: query.content }));
    },
  );

  app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => bytes);
    scope.post("/api/import", { bodyLimit: MAX_FILE_BYTES }, async ({ body = Buffer.alloc(0) }) => {
      const { readTelemetryFile } = await import("../../otlp/files.ts");
      return telemetry.inbox.import(await readTelemetryFile(body as Buffer));
    });
  });
}
