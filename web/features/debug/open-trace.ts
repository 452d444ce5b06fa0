import { useMemo } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import type { Usage } from "../../../server/protocol/usage.ts";
import { billedSpans, type Cost, costByNode, modelsOf, type Prices } from "../../../server/trace/cost.ts";
import { type Failures, failuresOf } from "../../../server/trace/failures.ts";
import { type Finding, findingsOf } from "../../../server/trace/findings.ts";
import type { Interval } from "../../../server/trace/intervals.ts";
import { type TraceTotals, totalsOf } from "../../../server/trace/summary.ts";
import { waitsOf } from "../../../server/trace/time.ts";
import { usageByNode } from "../../../server/trace/totals.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { usePrices } from "../../state/prices.ts";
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
  findings: Finding[];
  /** The spans that are paid for. */
  billed: SpanNode[];
  /** These two are absent until the prices have been looked up. Costs are by node index. */
  prices?: Prices;
  costs?: (Cost | undefined)[];
}

function figuresOf(tree: SpanTree) {
  const usage = usageByNode(tree);
  return {
    usage,
    totals: totalsOf(tree, usage),
    failures: failuresOf(tree),
    waits: waitsOf(tree),
    findings: findingsOf(tree),
    billed: billedSpans(tree, usage),
  };
}

export function useOpenTrace(traceId: string | undefined, run: Run | undefined): OpenTrace {
  const { tree, isLoading } = useTrace(traceId);
  const figures = useMemo(() => figuresOf(tree), [tree]);
  const { billed, totals } = figures;
  const models = useMemo(() => modelsOf(billed), [billed]);
  const prices = usePrices(models, totals.startMs);
  const costs = useMemo(() => prices && costByNode(tree, billed, prices), [tree, billed, prices]);
  return useMemo(
    () => ({ traceId, run, isLoading, tree, prices, costs, ...figures }),
    [traceId, run, isLoading, tree, prices, costs, figures],
  );
}

/** From the first start to the last end, or to now. */
export const wholeOf = ({ startMs, endMs }: TraceTotals): Interval => ({
  startMs,
  endMs: Math.max(startMs, endMs ?? Date.now()),
});
