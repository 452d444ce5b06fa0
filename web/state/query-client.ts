import { type InfiniteData, QueryClient } from "@tanstack/react-query";
import type { Page } from "../../server/protocol/run.ts";

/**
 * Nothing goes stale by age, because the socket says what changed. A query whose key starts with a `Resource`
 * (or whose `meta.alsoOf` lists it) is fetched again when that resource changes, and every query is after a reconnect.
 */
export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so being offline is no reason to wait.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** The options of an infinite query over `Page`s. Its data is the items of all loaded pages. */
export function paged<Item>(fetchPage: (before?: string) => Promise<Page<Item>>, idOf: (item: Item) => string) {
  return {
    queryFn: ({ pageParam }: { pageParam: string | undefined }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ items, hasMore }: Page<Item>) => (hasMore ? idOf(items[items.length - 1]) : undefined),
    select: itemsOf<Item>,
  };
}

const itemsOf = <Item>({ pages }: InfiniteData<Page<Item>>): Item[] => pages.flatMap((page) => page.items);
