import { useQuery } from "@tanstack/react-query";
import type { SpanDetail } from "../../../server/trace/content.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import { api } from "../../api/client.ts";

export const spanPath = (traceId: string, spanId: string): string => `/api/traces/${traceId}/spans/${spanId}`;

/** A span in full, kept current. Only a span that is looked at has its content fetched. */
export function useSpanDetail(traceId: string | undefined, row: SpanRow | undefined) {
  const id = row?.id;
  const isOpen = row?.endMs === undefined;
  return useQuery({
    queryKey: ["traces", traceId, "spans", id, isOpen],
    queryFn: () => api.get<SpanDetail>(spanPath(traceId ?? "", id ?? "")),
    enabled: traceId !== undefined && id !== undefined,
    placeholderData: (previous) => (previous?.span.spanId === id ? previous : undefined),
    // Log records do not change a span's row.
    refetchInterval: isOpen && 1000,
    gcTime: 30_000,
  });
}
