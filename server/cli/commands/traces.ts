import { toText } from "../../protocol/json.ts";
import { paint } from "./paint.ts";
import { runReport, spanReport, withStore } from "./reports.ts";
import { asJson, showRuns, showTrace } from "./show.ts";

interface Flags {
  dataDir: string;
  entity?: string;
  failed?: boolean;
  limit: number;
  json?: boolean;
}

export function tracesCommand(reference: string | undefined, spanId: string | undefined, flags: Flags): void {
  const { entity: entityId, failed, limit, json } = flags;
  const text = withStore(flags.dataDir, (store) => {
    if (reference === undefined) {
      const runs = store.runs.search({ entityId, failed, limit });
      return json ? asJson(runs) : runs.length > 0 ? showRuns(runs) : "No stored run matches.";
    }
    if (spanId !== undefined) return asJson(spanReport(store, reference, spanId));
    const report = runReport(store, reference);
    if (json) return asJson(report);
    const words = report.run ? [`> ${report.run.title}`, ...(report.output ?? []).map(toText)] : [];
    return [...words.map((part) => paint(undefined, part)), showTrace(report)].join("\n\n");
  });
  console.log(text);
}
