import { SearchX } from "lucide-react";
import { useState } from "react";
import type { ReceivedMetric, Steps } from "../../../server/trace/chart.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { tracePath } from "../history/queries.ts";
import { TraceList } from "../history/trace-list.tsx";
import { TraceRow } from "../history/trace-row.tsx";
import { ChartCard, formatStretch, type Stretch } from "./chart-card.tsx";

/** A point reports what happened since the last export, and SDKs export once a minute by default. */
const EXPORT_INTERVAL_MS = 60_000;
const BEST_GROUPINGS = [
  "gen_ai.token.type",
  "gen_ai.request.model",
  "gen_ai.tool.name",
  "agent_framework.function.name",
];

/** A metric that another app sent. A point leads to that app's traces of the time. */
export function ReceivedCard({ metric, ...rest }: { metric: ReceivedMetric; steps: Steps; revision: unknown }) {
  const { service, name, description, attributes } = metric;
  const [by, setBy] = useState(BEST_GROUPINGS.find((key) => attributes.includes(key)) ?? attributes[0] ?? "");
  const [picked, setPicked] = useState<Stretch>();
  const grouping = (
    <select
      aria-label="Group by"
      value={by}
      onChange={(event) => setBy(event.target.value)}
      className="-ml-1 h-6 max-w-full rounded bg-raised field-sizing-content"
    >
      <option value="">Not grouped</option>
      {attributes.map((key) => (
        <option key={key}>{key}</option>
      ))}
    </select>
  );
  const filter = picked && { service, from: picked.from - EXPORT_INTERVAL_MS, to: picked.to };
  return (
    <>
      <ChartCard
        title={name}
        subtitle={description}
        groupedBy={grouping}
        path="/api/metrics/received"
        params={{ service, name, by: by || undefined }}
        onPick={setPicked}
        {...rest}
      />
      {filter && (
        <Dialog wide title={`Traces of ${service}`} onClose={() => setPicked(undefined)}>
          <p className="-mt-2 text-faint text-xs">
            {formatStretch(filter.from, filter.to)}, which includes the minute before the metric was sent
          </p>
          <div className="-mx-5 -mb-5 flex h-96 flex-col border-t">
            <TraceList filter={filter} empty={<EmptyState icon={SearchX} title="No trace started in this time" />}>
              {(trace) => <TraceRow trace={trace} hrefOf={() => tracePath(trace.traceId)} />}
            </TraceList>
          </div>
        </Dialog>
      )}
    </>
  );
}
