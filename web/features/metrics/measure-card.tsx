import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { useState } from "react";
import type { Page } from "../../../server/protocol/run.ts";
import type { Sample, Steps } from "../../../server/trace/chart.ts";
import type { Source } from "../../../server/trace/history.ts";
import { MEASURES, type Measure, type MeasuredKind, type MeasureId } from "../../../server/trace/measures.ts";
import { api } from "../../api/client.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { tracePath } from "../history/queries.ts";
import { TraceRow } from "../history/trace-row.tsx";
import { ChartCard, formatStretch, type Stretch } from "./chart-card.tsx";
import { formatValue } from "./format-value.ts";

const NAMED_BY: Record<MeasuredKind, string> = {
  model: "Model",
  tool: "Tool",
  workflow: "Workflow",
  executor: "Executor",
  delivery: "Status",
};

interface MeasureCardProps {
  id: MeasureId;
  params: Source & { by?: "source" };
  steps: Steps;
  revision: unknown;
}

/** A metric that is derived from spans. A point leads to those spans. */
export function MeasureCard({ id, params, ...rest }: MeasureCardProps) {
  const [picked, setPicked] = useState<Stretch>();
  const measure: Measure = MEASURES[id];
  const path = `/api/metrics/measures/${id}`;
  return (
    <>
      <ChartCard
        title={measure.title}
        subtitle={measure.metric}
        groupedBy={params.by ? "Source" : NAMED_BY[measure.kind]}
        path={path}
        params={{ ...params }}
        onPick={setPicked}
        {...rest}
      />
      {picked && (
        <Dialog wide title={`${measure.title}: ${picked.group}`} onClose={() => setPicked(undefined)}>
          <Samples path={`${path}/spans`} params={{ ...params, ...picked }} unit={measure.unit} />
        </Dialog>
      )}
    </>
  );
}

function Samples({ path, params, unit }: { path: string; params: Source & Stretch; unit?: string }) {
  const query = useQuery({
    queryKey: [path, params],
    queryFn: () => api.get<Page<Sample>>(path, { ...params }),
    gcTime: 0,
  });
  if (!query.data) return <QueryFallback query={query} />;
  const { items, hasMore } = query.data;
  const order = hasMore ? `The ${unit ? "highest" : "slowest"} ${items.length}` : unit && "The highest first";
  return (
    <>
      <p className="-mt-2 text-faint text-xs">
        {[formatStretch(params.from, params.to), order].filter(Boolean).join(" · ")}
      </p>
      <ul aria-label="Traces" className="@container -mx-5 -mb-5 overflow-y-auto border-t">
        {items.map(({ trace, spanId, value, failed }) => (
          <li key={trace.traceId + spanId}>
            <TraceRow
              trace={trace}
              hrefOf={() => tracePath(trace.traceId, spanId)}
              lead={
                unit && (
                  <span className={clsx("w-14 text-right font-medium tabular-nums", failed && "text-danger")}>
                    {formatValue(value, unit)}
                  </span>
                )
              }
            />
          </li>
        ))}
      </ul>
    </>
  );
}
