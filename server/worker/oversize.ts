import { emptyReport, type Report } from "../trace/report.ts";

/** The server holds several copies of a report while it stores it, and all entities share that memory. */
const MAX_REPORT_CHARS = 192 * 2 ** 20;
/** What a value costs beyond its text. */
const OVERHEAD = 16;

function sizeOf(value: unknown): number {
  if (typeof value === "string") return OVERHEAD + value.length;
  let size = OVERHEAD;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (typeof value === "object") for (const key in value) size += sizeOf(value[key as never]);
  return size;
}

/** The report, or the failure of its run if it is too large to send. */
export function unlessOversized(report: Report, stop: (runId: string) => void): Report {
  if (sizeOf(report) <= MAX_REPORT_CHARS) return report;
  const message =
    `The run produced more than ${MAX_REPORT_CHARS / 2 ** 20} MiB of output, state and telemetry at once. ` +
    "Keep large data in a file, and pass its path.";
  console.error(message);
  if (report.runId) stop(report.runId);
  return { ...emptyReport(report.runId), outcome: { status: "failed", error: { type: "RangeError", message } } };
}
