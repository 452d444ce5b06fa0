import { useEffect } from "react";
import { useConversationRuns } from "../../state/conversations.ts";
import { useParam } from "../../state/url.ts";

export type OpenConversation = ReturnType<typeof useOpenConversation>;

/** The conversation in the URL, with its runs newest first, and the selected one. A new conversation has no id. */
export function useOpenConversation() {
  const id = useParam("conversation");
  const runId = useParam("run");
  const query = useConversationRuns(id);
  const logs = query.data ?? [];
  const named = logs.find(({ run }) => run.id === runId);

  // A link may name a run that is further back than the first page.
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  const isFurtherBack = runId !== undefined && !named && hasNextPage && !isError;
  useEffect(() => {
    if (isFurtherBack && !isFetching) fetchNextPage();
  }, [isFurtherBack, isFetching, fetchNextPage]);

  return { id, query, logs, selected: isFurtherBack ? undefined : (named ?? logs[0])?.run };
}
