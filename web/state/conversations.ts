import { type InfiniteData, useInfiniteQuery } from "@tanstack/react-query";
import type { ConversationListing, Page, Run, RunLog } from "../../server/protocol/run.ts";
import { api } from "../api/client.ts";
import { paged, queryClient } from "./query-client.ts";
import { useRun } from "./use-run.ts";
import { useTrace } from "./use-trace.ts";

const CONVERSATIONS_PER_PAGE = 12;
const RUNS_PER_PAGE = 20;

export const conversationPath = (id: string): string => `/chat/conversations/${encodeURIComponent(id)}`;

/** Newest first. */
export const useConversations = (entityId: string) =>
  useInfiniteQuery({
    queryKey: ["conversations", entityId],
    ...paged<ConversationListing>(
      (before) => api.get("/chat/conversations", { entityId, before, limit: CONVERSATIONS_PER_PAGE }),
      ({ id }) => id,
    ),
  });

/** Newest first. Each `run` is kept current; its `events` are only a start for `useRun`. */
export const useConversationRuns = (conversationId: string | undefined) =>
  useInfiniteQuery({
    queryKey: ["runs", conversationId],
    enabled: conversationId !== undefined,
    // It compares by position, so a new run at the front would make a copy of every other, and render it again.
    structuralSharing: false,
    ...paged<RunLog>(
      (before) => api.get(`${conversationPath(conversationId ?? "")}/runs`, { before, limit: RUNS_PER_PAGE }),
      ({ run }) => run.id,
    ),
  });

type RunPages = InfiniteData<Page<RunLog>>;

function withRun(data: RunPages, run: Run): RunPages {
  const isListed = data.pages.some(({ items }) => items.some((log) => log.run.id === run.id));
  const isNewest = !isListed && run.startedAt >= (data.pages[0].items[0]?.run.startedAt ?? 0);
  const pages = data.pages.map((page, index) => {
    const items = page.items.map((log) => (log.run.id === run.id ? { ...log, run } : log));
    return { ...page, items: isNewest && index === 0 ? [{ run, events: [] }, ...items] : items };
  });
  return { ...data, pages };
}

/** Takes in news of a run, where its conversation is loaded. */
export function updateRun(run: Run): void {
  const queryKey = ["runs", run.conversationId];
  const update = () => queryClient.setQueryData<RunPages>(queryKey, (data) => data && withRun(data, run));
  const query = queryClient.getQueryCache().find({ queryKey });
  // A fetch that is under way may have been answered before this news.
  if (query?.state.fetchStatus === "fetching") query.promise?.then(update, () => {});
  else update();
}

/** Lists a run that this tab has just started, unless the socket was quicker and has fresher news of it. */
export function addRun(run: Run): void {
  useRun.preload(run.id);
  if (run.traceId) useTrace.preload(run.traceId);
  const queryKey = ["runs", run.conversationId];
  const data = queryClient.getQueryData<RunPages>(queryKey);
  if (!data) {
    // A new conversation shows at once. It is fetched as well, since news of it had nowhere to go until now.
    const pages = [{ items: [{ run, events: [] }], hasMore: false }];
    queryClient.setQueryData<RunPages>(queryKey, { pages, pageParams: [undefined] });
    queryClient.invalidateQueries({ queryKey });
  } else if (!data.pages[0].items.some((log) => log.run.id === run.id)) updateRun(run);
}
