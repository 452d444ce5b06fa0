import { hash } from "node:crypto";
import { comparedTexts, type Fingerprints } from "../../trace/compared-texts.ts";
import { toRow } from "../../trace/row.ts";
import { pacer } from "../pacer.ts";
import type { App, Services } from "../services.ts";
import { found, TraceParams } from "./traces.ts";

export function comparisonRoutes(app: App, { store }: Services): void {
  // Lets a comparison mark the spans whose content differs without loading that content.
  app.get("/api/traces/:traceId/fingerprints", { schema: { params: TraceParams } }, async ({ params: { traceId } }) => {
    found(store.traces.owner(traceId), `trace ${traceId}`);
    const pace = pacer();
    const fingerprints: Fingerprints = {};
    for (const detail of store.traces.details(traceId)) {
      await pace();
      const row = toRow(detail.span);
      const texts = Object.entries(comparedTexts(row, detail));
      if (texts.length === 0) continue;
      fingerprints[row.id] = Object.fromEntries(texts.map(([field, text]) => [field, hash("md5", text).slice(0, 12)]));
    }
    return fingerprints;
  });
}
