import { useQuery } from "@tanstack/react-query";
import { GitCompareArrows } from "lucide-react";
import { api } from "../../api/client.ts";
import { goTo } from "../../state/url.ts";
import { IconButton } from "../../ui/button.tsx";
import type { TraceActionProps } from "../debug/trace-actions.tsx";
import { PinButton } from "./pin-button.tsx";

export function PinTrace({ trace: { traceId, totals } }: TraceActionProps) {
  const owner = useQuery({
    queryKey: ["pinned", traceId],
    queryFn: () => api.get<{ pinned: boolean }>(`/api/traces/${traceId}/owner`),
    enabled: totals.spanCount > 0,
    gcTime: 0,
  }).data;
  return traceId && totals.spanCount > 0 && <PinButton traceId={traceId} pinned={owner?.pinned ?? false} />;
}

export function CompareTrace({ trace: { traceId, totals } }: TraceActionProps) {
  if (totals.spanCount === 0) return null;
  const compare = () => goTo(`/compare?b=${traceId}`);
  return <IconButton size="sm" icon={GitCompareArrows} label="Compare with another trace" onClick={compare} />;
}
