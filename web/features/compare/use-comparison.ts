import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { alignTrees, type SpanPair } from "../../../server/trace/align.ts";
import { differingFields, type Fingerprints } from "../../../server/trace/compared-texts.ts";
import { wasStoodIn } from "../../../server/trace/cost.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import { api } from "../../api/client.ts";
import type { OpenTrace } from "../debug/open-trace.ts";

export interface ComparedPair extends SpanPair {
  /** Stays the same while the traces grow. */
  id: string;
  /** Of either side. */
  row: SpanRow;
  /** What differs between two spans. */
  fields: string[];
  /** Its fields differ, or only one side has it. */
  differs: boolean;
  /** It differs, or something beneath it does. */
  leadsToDifference: boolean;
  /** On one side or both the debugger answered it, or a call around it, so its time and tokens were not spent. */
  isStoodIn: boolean;
  /** It is stood in for, or something beneath it is. */
  holdsStandIn: boolean;
}

function useFingerprints({ traceId, isLoading, totals: { spanCount, endMs } }: OpenTrace) {
  return useQuery({
    // A running trace is read again at every tenth more spans, and when it ends.
    queryKey: ["fingerprints", traceId, endMs ? [endMs, spanCount] : Math.floor(Math.log(spanCount) / Math.log(1.1))],
    queryFn: () => api.get<Fingerprints>(`/api/traces/${traceId}/fingerprints`),
    enabled: !isLoading,
    gcTime: 30_000,
  });
}

export function useComparison(a: OpenTrace, b: OpenTrace) {
  const aligned = useMemo(() => alignTrees(a.tree, b.tree), [a.tree, b.tree]);
  const { data: ofA, error: errorOfA } = useFingerprints(a);
  const { data: ofB, error: errorOfB } = useFingerprints(b);
  const pairs = useMemo(() => {
    const compared = aligned.map((pair): ComparedPair => {
      const [x, y] = [pair.a?.row, pair.b?.row];
      const fields = x && y && ofA && ofB ? differingFields(ofA[x.id], ofB[y.id]) : [];
      const differs = !x || !y || fields.length > 0;
      const isStoodIn = wasStoodIn(x) || wasStoodIn(y);
      const id = y ? `b${y.id}` : `a${x?.id}`;
      return {
        ...pair,
        id,
        row: (y ?? x) as SpanRow,
        fields,
        differs,
        leadsToDifference: differs,
        isStoodIn,
        holdsStandIn: isStoodIn,
      };
    });
    for (const pair of compared) if (compared[pair.parent]?.isStoodIn) pair.isStoodIn = pair.holdsStandIn = true;
    for (const { parent, leadsToDifference, holdsStandIn } of compared.toReversed()) {
      if (parent < 0) continue;
      compared[parent].leadsToDifference ||= leadsToDifference;
      compared[parent].holdsStandIn ||= holdsStandIn;
    }
    return compared;
  }, [aligned, ofA, ofB]);
  return { pairs, isComplete: Boolean(ofA && ofB), error: errorOfA ?? errorOfB };
}
