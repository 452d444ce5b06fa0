import { useMemo, useState } from "react";
import type { TraceListing } from "../../../server/trace/history.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Button } from "../../ui/button.tsx";
import { formatCount, formatNumber } from "../../ui/format.ts";
import { Loading } from "../../ui/spinner.tsx";
import { MasterDetail } from "../debug/master-detail.tsx";
import { useOpenTrace } from "../debug/open-trace.ts";
import { PairDetails } from "./pair-details.tsx";
import { PairList } from "./pair-list.tsx";
import { Totals } from "./totals.tsx";
import { type ComparedPair, useComparison } from "./use-comparison.ts";

/** The earliest step that differs by itself, and not only because of a step inside it. */
function firstDifference(pairs: ComparedPair[], shown: Set<ComparedPair>): ComparedPair | undefined {
  const parents = new Set([...shown].flatMap(({ differs, parent }) => (differs ? parent : [])));
  return (
    pairs.find((pair, index) => pair.differs && shown.has(pair) && !(pair.a && pair.b && parents.has(index))) ??
    pairs[0]
  );
}

function summaryOf(pairs: ComparedPair[]): string {
  const counts = {
    changed: pairs.filter(({ fields }) => fields.length > 0).length,
    "only in A": pairs.filter(({ b }) => !b).length,
    "only in B": pairs.filter(({ a }) => !a).length,
  };
  const parts = Object.entries(counts).flatMap(([label, count]) => (count ? `${formatNumber(count)} ${label}` : []));
  return `${formatCount(pairs.length, "span")}: ${parts.join(", ") || "the same steps, and nothing that was recorded differs"}`;
}

export function Comparison({ listings }: { listings: [TraceListing, TraceListing] }) {
  const a = useOpenTrace(listings[0].traceId, undefined);
  const b = useOpenTrace(listings[1].traceId, undefined);
  const { pairs, isComplete, error } = useComparison(a, b);
  const [onlyDifferences, setOnlyDifferences] = useState(false);
  const [showsRouting, setShowsRouting] = useState(false);
  const selectedId = useParam("pair");
  const shown = useMemo(
    () =>
      pairs.filter(({ row, depth, leadsToDifference, a, b, fields }) => {
        if (onlyDifferences && depth > 0 && !leadsToDifference) return false;
        const isPlainRouting = row.category === "routing" && !(a?.children.length || b?.children.length);
        return showsRouting || !isPlainRouting || fields.includes("Delivery");
      }),
    [pairs, onlyDifferences, showsRouting],
  );
  const first = useMemo(() => firstDifference(pairs, new Set(shown)), [pairs, shown]);
  const summary = useMemo(() => summaryOf(shown), [shown]);
  const selected = shown.find(({ id }) => id === selectedId) ?? first;
  if (a.isLoading || b.isLoading) return <Loading />;

  return (
    <>
      <Totals a={{ listing: listings[0], trace: a }} b={{ listing: listings[1], trace: b }} pairs={pairs} />
      <div className="min-h-0 flex-1">
        <MasterDetail detail={selected && <PairDetails a={a} b={b} pair={selected} />}>
          <div className="flex h-full flex-col">
            <div className="flex h-9 shrink-0 items-center gap-1 border-b pr-1.5 pl-3">
              <p role="status" className="mr-auto truncate text-muted text-xs">
                {error
                  ? `The content could not be compared: ${error.message}`
                  : isComplete
                    ? summary
                    : "Comparing content…"}
              </p>
              {pairs.some(({ row }) => row.category === "routing") && (
                <Button
                  size="sm"
                  variant="ghost"
                  aria-pressed={showsRouting}
                  onClick={() => setShowsRouting(!showsRouting)}
                >
                  Show routing
                </Button>
              )}
              <Button
                size="sm"
                variant="ghost"
                aria-pressed={onlyDifferences}
                onClick={() => setOnlyDifferences(!onlyDifferences)}
              >
                Only differences
              </Button>
            </div>
            <PairList a={a} b={b} pairs={shown} selected={selected} onSelect={({ id }) => setParams({ pair: id })} />
          </div>
        </MasterDetail>
      </div>
    </>
  );
}
