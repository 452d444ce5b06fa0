import { useMemo } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import type { Usage } from "../../../server/protocol/usage.ts";
import { type Failures, failuresOf } from "../../../server/trace/failures.ts";
import type { Interval } from "../../../server/trace/intervals.ts";
import { type TraceTotals, totalsOf } from "../../../server/trace/summary.ts";
import { waitsOf } from "../../../server/trace/time.ts";
import { usageByNode } from "../../../server/trace/totals.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { useTrace } from "../../state/use-trace.ts";

/** The trace on screen, with the figures that several of its views need. */
export interface OpenTrace {
  /** Absent for a run that was made with tracing off. */
  traceId?: string;
  /** Absent for a received trace. */
  run?: Run;
  isLoading: boolean;
  tree: SpanTree;
  totals: TraceTotals;
  usage: Map<SpanNode, Usage>;
  failures: Failures;
  waits: Interval[];
}

export function useOpenTrace(traceId: string | undefined, run: Run | undefined): OpenTrace {
  const { tree, isLoading } = useTrace(traceId);
  const figures = useMemo(
    () => ({ totals: totalsOf(tree), usage: usageByNode(tree), failures: failuresOf(tree), waits: waitsOf(tree) }),
    [tree],
  );
  return useMemo(() => ({ traceId, run, isLoading, tree, ...figures }), [traceId, run, isLoading, tree, figures]);
}

/** From the first start to the last end, or to now. */
export const wholeOf = ({ startMs, endMs }: TraceTotals): Interval => ({
  startMs,
  endMs: Math.max(startMs, endMs ?? Date.now()),
});
