import { useMemo } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import type { Usage } from "../../../server/protocol/usage.ts";
import { billedSpans, type Cost, costByNode, modelsOf, type Prices } from "../../../server/trace/cost.ts";
import { type Failures, failuresOf } from "../../../server/trace/failures.ts";
import { type Finding, findingsOf } from "../../../server/trace/findings.ts";
import { type Interval, merge } from "../../../server/trace/intervals.ts";
import { type TraceTotals, totalsOf } from "../../../server/trace/summary.ts";
import { pausesOf, waitsOf } from "../../../server/trace/time.ts";
import { usageByNode } from "../../../server/trace/totals.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { usePrices } from "../../state/prices.ts";
import { useRun } from "../../state/use-run.ts";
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

/** Between an agent's roots no span is open, so only the run's log knows that a person is awaited. */
function usePauses(tree: SpanTree, run: Run | undefined): Interval[] {
  const hasGaps = run?.status === "paused" || tree.roots.length > 1;
  const { events, view } = useRun(hasGaps ? run?.id : undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the log grows in place, and only these end or begin a pause
  return useMemo(() => pausesOf(events), [events, view.haltedAt, view.cycleStart]);
}

function withPauses(figures: ReturnType<typeof figuresOf>, pauses: Interval[]) {
  const { totals, waits } = figures;
  if (pauses.length === 0 || totals.spanCount === 0) return figures;
  const endMs = pauses.at(-1)?.endMs === Infinity ? undefined : totals.endMs;
  // A pause that was never answered, but cancelled, lies after the last span.
  const inside = pauses.filter((pause) => pause.endMs <= (endMs ?? Infinity));
  return { ...figures, totals: { ...totals, endMs }, waits: merge([...waits, ...inside]) };
}

export function useOpenTrace(traceId: string | undefined, run: Run | undefined): OpenTrace {
  const { tree, isLoading } = useTrace(traceId);
  const pauses = usePauses(tree, run);
  const traced = useMemo(() => figuresOf(tree), [tree]);
  const figures = useMemo(() => withPauses(traced, pauses), [traced, pauses]);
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
