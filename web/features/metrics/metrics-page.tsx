import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartLine } from "lucide-react";
import type { ReactNode } from "react";
import type { MetricIndex } from "../../../server/trace/chart.ts";
import type { Indexed } from "../../../server/trace/history.ts";
import type { MeasureId } from "../../../server/trace/measures.ts";
import { api } from "../../api/client.ts";
import { useParam } from "../../state/url.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import {
  FilterBar,
  IndexNotice,
  ParamSelect,
  PeriodSelect,
  SourceSelect,
  usePeriodMs,
  useSource,
} from "../history/filters.tsx";
import { ClearFilters, WaysToStart } from "../history/next-steps.tsx";
import { BEHIND_POLL_MS } from "../history/queries.ts";
import { Paged } from "../inspector/paged.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { MeasureCard } from "./measure-card.tsx";
import { ReceivedCard } from "./received-card.tsx";

const POLL_MS = 3000;

export function MetricsPage() {
  const source = useSource();
  const periodMs = usePeriodMs();
  const by = useParam("by") === "source" ? "source" : undefined;
  const query = useQuery({
    queryKey: ["metric-index", source, periodMs],
    queryFn: () =>
      api.get<Indexed<MetricIndex>>("/api/metrics", { ...source, from: periodMs && Date.now() - periodMs }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.behind ? BEHIND_POLL_MS : POLL_MS),
    gcTime: 0,
  });
  const index = query.data;
  const isFiltered = Boolean(source.entity ?? source.service ?? periodMs);

  return (
    <>
      <PageHeader title="Metrics" />
      <FilterBar>
        <SourceSelect />
        <PeriodSelect />
        <ParamSelect
          name="by"
          label="Lines"
          options={[
            ["", "By model, tool or step"],
            ["source", "By entity or service"],
          ]}
        />
        <p className="ml-auto flex items-center gap-1.5 pr-1 text-faint text-xs">
          <span className="w-4 border-faint border-t-2" /> p50
          <span className="ml-2 w-4 border-faint border-t border-dashed" /> p95
          <span className="ml-2 max-lg:hidden">Click a point for its traces</span>
        </p>
      </FilterBar>
      <IndexNotice behind={index?.behind} />
      {!index ? (
        <QueryFallback query={query} />
      ) : index.measures.length + index.received.length === 0 ? (
        <EmptyState
          icon={ChartLine}
          title={isFiltered ? "Nothing was measured here" : "No metrics yet"}
          action={isFiltered ? <ClearFilters page="/metrics" /> : <WaysToStart />}
        >
          Durations and tokens are worked out from traces. Metrics that other apps send appear here too.
        </EmptyState>
      ) : (
        <div className="@container flex min-h-0 flex-1 flex-col gap-6 overflow-y-auto bg-sunken p-4">
          {index.measures.length > 0 && (
            <Cards title="From traces" note="Exact. Replayed calls are left out.">
              {index.measures.map((id) => (
                <MeasureCard
                  key={id}
                  id={id as MeasureId}
                  params={{ ...source, by }}
                  steps={index.steps}
                  revision={index.revision}
                />
              ))}
            </Cards>
          )}
          {[...new Set(index.received.map(({ service }) => service))].map((service) => (
            <Cards key={service} title={`Sent by ${service}`} note="Percentiles are estimated from histogram buckets.">
              <Paged size={12} items={index.received.filter((metric) => metric.service === service)}>
                {(metric) => (
                  <ReceivedCard key={metric.name} metric={metric} steps={index.steps} revision={metric.lastMs} />
                )}
              </Paged>
            </Cards>
          ))}
        </div>
      )}
    </>
  );
}

function Cards({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex flex-wrap items-baseline gap-x-2">
        <h2 className="wrap-anywhere font-semibold">{title}</h2>
        <p className="text-faint text-xs">{note}</p>
      </div>
      <div className="grid @3xl:grid-cols-2 @min-[100rem]:grid-cols-3 grid-cols-1 gap-3">{children}</div>
    </section>
  );
}
