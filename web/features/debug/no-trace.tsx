import { useMutation } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import type { Meta } from "../../../server/protocol/meta.ts";
import { api } from "../../api/client.ts";
import { metaQuery, useMeta } from "../../state/meta.ts";
import { queryClient } from "../../state/query-client.ts";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";

/** Stands in for the timeline when there is no trace, and says how to get one. */
export function NoTrace({ hasRun }: { hasRun: boolean }) {
  const isTracing = useMeta().capabilities.instrumentation;
  const enable = useMutation({
    mutationFn: () => api.post<Meta>("/api/tracing", { enabled: true }),
    onSuccess: (meta) => queryClient.setQueryData(metaQuery.queryKey, meta),
  });
  if (isTracing) {
    return (
      <EmptyState icon={Activity} title={hasRun ? "This run has no trace" : "No run yet"}>
        {hasRun
          ? "Tracing was off when it started. The next run will have one."
          : "Start a run, and each model call, tool call and step appears here as it begins."}
      </EmptyState>
    );
  }
  const action = (
    <Button variant="primary" disabled={enable.isPending} onClick={() => enable.mutate()}>
      Switch tracing on
    </Button>
  );
  return (
    <EmptyState icon={Activity} title="Tracing is off" action={action}>
      {enable.error?.message ?? (
        <>
          Switch it on to see the prompts, tool calls and timing of the next runs. To have it on from the start, pass{" "}
          <code className="whitespace-nowrap font-mono text-xs">--tracing</code>.
        </>
      )}
    </EmptyState>
  );
}

export const NoSpans = () => (
  <EmptyState icon={Activity} title="This trace has no spans">
    The run ended before it recorded one, or its spans have been deleted. Run it again for a new trace.
  </EmptyState>
);
