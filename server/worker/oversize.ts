import { sizeOf } from "../protocol/json.ts";
import { emptyReport, type Report } from "../trace/report.ts";

/** The server holds several copies of a message while it stores it, and all entities share that memory. */
const MAX_MESSAGE_CHARS = 128 * 2 ** 20;
/** Events come last, so that what they announce is there. */
const LISTS = ["spans", "logs", "repeatedLogs", "measurements", "checkpoints", "events"] as const;

const TOO_LARGE =
  `The run produced an output, a checkpoint or a span of more than ${MAX_MESSAGE_CHARS / 2 ** 20} MiB. ` +
  "Keep large data in a file, and pass its path.";

const fits = (value: unknown): boolean => sizeOf(value) <= MAX_MESSAGE_CHARS;

/** The reports of each message: nearly always one, else one for each item. An item that fits in none fails its run. */
export function intoMessages(reports: Report[], stop: (runId: string) => void): Report[][] {
  if (fits(reports)) return reports.length > 0 ? [reports] : [];
  return reports.flatMap((report) => piecesOf(report, stop)).map((piece) => [piece]);
}

function piecesOf(report: Report, stop: (runId: string) => void): Report[] {
  const { runId, outcome } = report;
  const piece = (content: Partial<Report>): Report => ({ ...emptyReport(runId), ...content });
  const pieces = LISTS.flatMap((list) => report[list].map((item) => piece({ [list]: [item] })));
  const fitting = pieces.filter(fits);
  const ending = outcome ? [piece({ outcome })] : [];
  if (fitting.length === pieces.length && fits(ending)) return [...pieces, ...ending];
  if (runId) stop(runId);
  else console.error(TOO_LARGE);
  return [...fitting, piece({ outcome: { status: "failed", error: { type: "RangeError", message: TOO_LARGE } } })];
}
