import { type Charge, chargesOf } from "./charges.ts";
import { billedSpans } from "./cost.ts";
import { totalUsage, usageByNode } from "./totals.ts";
import type { SpanTree } from "./tree.ts";

export interface TraceTotals {
  /** The name of the first root span. */
  name: string;
  /** The agent or workflow of that span. */
  subject?: string;
  startMs: number;
  /** Absent while a span is open. */
  endMs?: number;
  spanCount: number;
  errorCount: number;
  /** Null when no span reports usage. */
  inputTokens: number | null;
  outputTokens: number | null;
}

export interface TraceSummary extends TraceTotals {
  traceId: string;
  service: string;
  /** Set on the traces of our own runs. */
  runId?: string;
  entityId?: string;
}

export function totalsOf(tree: SpanTree, usage = usageByNode(tree)): TraceTotals {
  let startMs = Number.POSITIVE_INFINITY;
  let endMs = 0;
  let errorCount = 0;
  for (const { row } of tree.nodes) {
    startMs = Math.min(startMs, row.startMs);
    endMs = Math.max(endMs, row.endMs ?? Number.POSITIVE_INFINITY);
    if (row.error) errorCount++;
  }
  const { inputTokens = null, outputTokens = null } = totalUsage(tree, usage);
  return {
    name: tree.roots[0]?.row.name ?? "",
    subject: tree.roots[0]?.row.subject,
    startMs: Number.isFinite(startMs) ? startMs : 0,
    endMs: Number.isFinite(endMs) ? endMs : undefined,
    spanCount: tree.nodes.length,
    errorCount,
    inputTokens,
    outputTokens,
  };
}

/** What is kept of a trace, so that a list reads no spans. */
export function storedTotalsOf(tree: SpanTree): TraceTotals & { charges: Charge[] } {
  const usage = usageByNode(tree);
  return { ...totalsOf(tree, usage), charges: chargesOf(billedSpans(tree, usage)) };
}
