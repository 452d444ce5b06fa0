import type { Json } from "../../../server/protocol/json.ts";
import { PROXY_ENTITY } from "../../../server/protocol/meta.ts";
import type { AnswerRun, StartRun } from "../../../server/protocol/requests.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { addRun } from "../../state/conversations.ts";
import { entityPath, goTo } from "../../state/url.ts";
import { useModelCall } from "../playground/settings.ts";

export const runPath = (runId: string) => `/chat/runs/${encodeURIComponent(runId)}`;

export const cancelRun = (runId: string) => api.post<Run>(`${runPath(runId)}/cancel`);

export const answerRequest = (runId: string, requestId: string, answer: Json) =>
  api.post<Run>(`${runPath(runId)}/answers`, { answers: { [requestId]: answer } } satisfies AnswerRun);

const place = () => `${location.pathname} ${new URLSearchParams(location.search).get("conversation")}`;

/** Starts a run and shows it, unless the user has gone elsewhere meanwhile. */
export async function startRun(start: StartRun): Promise<void> {
  const startedFrom = place();
  const modelCall = start.entityId === PROXY_ENTITY ? useModelCall.getState() : undefined;
  const run = await api.post<Run>("/chat/runs", { ...start, modelCall });
  addRun(run);
  if (place() !== startedFrom) return;
  goTo(entityPath(run.entityId, { conversation: run.conversationId }), { replace: !!start.conversationId });
}
