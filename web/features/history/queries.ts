import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import type { Page } from "../../../server/protocol/run.ts";
import type { Indexed, TraceFilter, TraceListing, TraceMatch, TracePage } from "../../../server/trace/history.ts";
import { api } from "../../api/client.ts";
import { paged, queryClient } from "../../state/query-client.ts";

/** While the index catches up, answers are asked for again at this interval, which also keeps it working. */
export const BEHIND_POLL_MS = 700;

interface IndexedListOptions<Item> {
  key: unknown[];
  fetchPage(before?: string): Promise<Indexed<Page<Item>>>;
  cursorOf(item: Item): string;
  /** The list is asked for again while this holds for one of its items. */
  isUnsettled?(item: Item): unknown;
  pollMs?: number;
}

/** A paged list that may rest on the search index. The old items stay on screen while new ones load. */
export function useIndexedList<Item>({
  key,
  fetchPage,
  cursorOf,
  isUnsettled = () => false,
  pollMs,
}: IndexedListOptions<Item>) {
  const behindOf = (pages: Page<Item>[] = []) => (pages[0] as Indexed<Page<Item>> | undefined)?.behind ?? 0;
  const { select: itemsOf, ...paging } = paged(fetchPage, cursorOf);
  return useInfiniteQuery({
    ...paging,
    queryKey: key,
    select: (data) => ({ items: itemsOf(data), behind: behindOf(data.pages) }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) =>
      behindOf(data?.pages) > 0 || data?.pages.some(({ items }) => items.some(isUnsettled)) ? BEHIND_POLL_MS : pollMs,
    gcTime: 30_000,
  });
}

export const useTraceList = (filter: TraceFilter, limit = 50) =>
  useIndexedList<TraceListing>({
    key: ["traces", "list", filter, limit],
    fetchPage: (before) => api.get<TracePage>("/api/traces", { ...filter, before, limit }),
    cursorOf: ({ cursor }) => cursor,
    isUnsettled: ({ isCounting }) => isCounting,
  });

export const useListing = (traceId: string | undefined) =>
  useQuery({
    queryKey: ["traces", traceId, "listing"],
    queryFn: () => api.get<TraceListing>(`/api/traces/${encodeURIComponent(traceId ?? "")}/listing`),
    enabled: traceId !== undefined,
  });

/** Where a trace holds what was searched for. Only rows on screen ask. */
export const useMatch = ({ traceId, spanCount }: TraceListing, q: string | undefined): TraceMatch | undefined =>
  useQuery({
    queryKey: ["match", traceId, spanCount, q],
    queryFn: () => api.get<{ match?: TraceMatch }>(`/api/traces/${traceId}/match`, { q }),
    enabled: Boolean(q),
    placeholderData: q ? keepPreviousData : undefined,
    gcTime: 30_000,
  }).data?.match;

export const usePin = () =>
  useMutation({
    mutationFn: ({ traceId, pinned }: { traceId: string; pinned: boolean }) =>
      api.patch(`/api/traces/${traceId}`, { pinned }),
    onSuccess: (_, { traceId, pinned }) => queryClient.setQueryData(["pinned", traceId], { pinned }),
  });

export const tracePath = (traceId: string, spanId?: string): string =>
  `/traces/${traceId}${spanId ? `?span=${spanId}` : ""}`;

/** A page's address, with the parameters that have a value. */
export function pathWith(page: string, params: object): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  return given.length > 0 ? `${page}?${new URLSearchParams(given)}` : page;
}
