import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import type { Run } from "../../../server/protocol/run.ts";
import type { TraceSummary } from "../../../server/trace/summary.ts";
import { api } from "../../api/client.ts";
import { useTrace } from "../../state/use-trace.ts";
import { formatTime } from "../../ui/format.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { fullNameOf } from "../inspector/span-label.tsx";
import { PageHeader } from "../rail/page-header.tsx";
import { TraceView } from "./trace-view.tsx";

/** `GET /api/traces/{traceId}/owner`. */
type Owner = Pick<TraceSummary, "service"> & { run?: Run };

export function TracePage() {
  const traceId = (useParams().traceId ?? "").toLowerCase();
  const { tree } = useTrace(traceId);
  const first = tree.roots[0]?.row;
  const owner = useQuery({
    // Under this key it is fetched again whenever a run starts or halts, and when the first span arrives.
    queryKey: ["conversations", null, traceId, first !== undefined],
    queryFn: () => api.get<Owner>(`/api/traces/${encodeURIComponent(traceId)}/owner`),
    placeholderData: (previous, query) => (query?.queryKey[2] === traceId ? previous : undefined),
  });
  if (!first && owner.error) {
    return (
      <>
        <PageHeader title="Trace" />
        <QueryFallback query={owner} />
      </>
    );
  }
  const run = owner.data?.run;
  return (
    <TraceView
      isPage
      traceId={traceId}
      run={run}
      renderBar={(tabs) => (
        <PageHeader title={run?.title || (first && fullNameOf(first)) || "Trace"}>
          <span className="flex-1 truncate text-faint text-xs max-md:invisible">
            {[run?.entityId ?? owner.data?.service, first && formatTime(first.startMs)].filter(Boolean).join(" · ")}
          </span>
          {tabs}
        </PageHeader>
      )}
    />
  );
}
