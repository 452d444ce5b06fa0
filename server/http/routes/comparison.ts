import { hash } from "node:crypto";
import { comparedTexts, type Fingerprints } from "../../trace/compared-texts.ts";
import type { LogRecord } from "../../trace/span.ts";
import { pacer } from "../pacer.ts";
import type { App, Services } from "../services.ts";
import { found, TraceParams } from "./traces.ts";

export function comparisonRoutes(app: App, { store }: Services): void {
  // Lets a comparison mark the spans whose content differs without loading that content.
  app.get("/api/traces/:traceId/fingerprints", { schema: { params: TraceParams } }, async ({ params: { traceId } }) => {
    found(store.traces.owner(traceId), `trace ${traceId}`);
    const pace = pacer();
    const fingerprints: Fingerprints = {};
    const logsBySpan = new Map<string | undefined, LogRecord[]>();
    for (const log of store.traces.logs(traceId)) {
      const logs = logsBySpan.get(log.spanId) ?? [];
      logsBySpan.set(log.spanId, logs);
      logs.push(log);
    }
    for (const row of store.traces.rows(traceId)) {
      await pace();
      const span = store.traces.span(traceId, row.id);
      const detail = span && { span, logs: logsBySpan.get(row.id) ?? [] };
      const texts = Object.entries(detail ? comparedTexts(row, detail) : {});
      if (texts.length === 0) continue;
      fingerprints[row.id] = Object.fromEntries(texts.map(([field, text]) => [field, hash("md5", text).slice(0, 12)]));
    }
    return fingerprints;
  });
}
