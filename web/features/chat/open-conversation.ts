import { useQuery } from "@tanstack/react-query";
import type { RunLog } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { useConversationRuns } from "../../state/conversations.ts";
import { useParam } from "../../state/url.ts";
import { runPath } from "./run-actions.ts";

export type OpenConversation = ReturnType<typeof useOpenConversation>;

/** The conversation in the URL, with its runs newest first, and the selected one. A new conversation has no id. */
export function useOpenConversation() {
  const id = useParam("conversation");
  const runId = useParam("run");
  const query = useConversationRuns(id);
  const logs = query.data ?? [];
  const named = logs.find(({ run }) => run.id === runId);

  // A link may name a run far back. It is fetched by itself, since the turns after it may be thousands.
  const isFurtherBack = runId !== undefined && !named && query.hasNextPage;
  const far = useQuery({
    queryKey: ["run", runId],
    queryFn: () => api.get<RunLog>(runPath(runId ?? "")),
    enabled: isFurtherBack,
  });
  const distant = isFurtherBack && far.data?.run.conversationId === id ? far.data : undefined;
  const selected = isFurtherBack && far.isPending ? undefined : (named ?? distant ?? logs[0])?.run;
  return { id, query, logs, distant, selected };
}
