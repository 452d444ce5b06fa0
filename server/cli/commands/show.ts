// Reports as text.
import { referenceOf } from "../../http/visitor.ts";
import { explain } from "../../protocol/failure.ts";
import type { Run } from "../../protocol/run.ts";
import { isKnown, type Usage } from "../../protocol/usage.ts";
import { paint } from "./paint.ts";
import type { RunReport, SpanLine } from "./reports.ts";

/** Deeper spans are not indented further, or a long chain would fill the screen with spaces. */
const MAX_INDENT = 30;

export const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

const duration = (ms: number | undefined): string =>
  ms === undefined
    ? "open"
    : ms < 1000
      ? `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`
      : `${(ms / 1000).toFixed(1)} s`;

const tokens = (usage?: Usage): string =>
  isKnown(usage) ? `${usage.inputTokens ?? "?"} in, ${usage.outputTokens ?? "?"} out` : "";

/** Pads every column but the last. */
function align(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
}

const cellsOf = (run: Run): string[] => [
  referenceOf(run.id),
  run.entityId,
  run.status === "completed" && run.hadErrors ? "completed with errors" : run.status,
  run.haltedAt ? duration(run.haltedAt - run.startedAt) : "",
  tokens(run.usage),
];

export function showRuns(runs: Run[]): string {
  const time = ({ startedAt }: Run) => new Date(startedAt).toLocaleString("sv");
  const rows = runs.map((run) => [...cellsOf(run), time(run), run.title.slice(0, 60)]);
  return paint(
    undefined,
    align([["RUN", "ENTITY", "STATUS", "TIME", "TOKENS", "STARTED", "INPUT"], ...rows]).join("\n"),
  );
}

/** How the run ended, its span tree, and where its errors began. */
export function showTrace({ run, error, spans, causes }: RunReport, stream?: NodeJS.WriteStream): string {
  // Routing is most of a workflow's spans, and of interest only where a message did not get through.
  const shown = spans.filter((span) => span.category !== "routing" || span.note || span.error);
  const cells = (span: SpanLine) => [
    "  ".repeat(Math.min(span.depth, MAX_INDENT)) + span.name,
    duration(span.durationMs).padStart(8),
    span.id,
    [tokens(span.usage), span.note, span.error].filter(Boolean).join("  "),
  ];
  const lines = align(shown.map(cells)).map((line, index) =>
    paint(shown[index].error ? "red" : undefined, line, stream),
  );
  if (shown.length < spans.length)
    lines.push(paint("dim", `${spans.length - shown.length} routing spans are left out; --json has them.`, stream));
  if (run && !run.traceId) lines.push("Tracing was off, so the run has no spans.");
  for (const { name, message, stack } of causes)
    lines.push("", paint("red", `${name} failed`, stream), paint(undefined, stack ?? message, stream));
  if (run)
    lines.push(
      "",
      paint(
        error ? "red" : "dim",
        cellsOf(run).filter(Boolean).join(" · ") + (error ? `: ${explain(error)}` : ""),
        stream,
      ),
    );
  return lines.join("\n");
}
