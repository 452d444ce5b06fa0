import { useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import type { CallEdit, ReplayOptions } from "../../../server/protocol/debug.ts";
import type { RunInput } from "../../../server/protocol/events.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { addRun } from "../../state/conversations.ts";
import { entityPath, goTo } from "../../state/url.ts";

export const runPath = (runId: string): string => `/api/runs/${encodeURIComponent(runId)}`;

/** Forgotten with the page, so that no replay goes live on a choice from another day. */
export const useReplayOptions = create<ReplayOptions>(() => ({ tools: "real", onDifference: "stop" }));

/** A replay that spent nothing holds no more than its parent does, and less if it stopped early. */
export const sourceOf = ({ id, origin, parentRunId, usage }: Run): string =>
  origin === "replay" && parentRunId && !usage.outputTokens ? parentRunId : id;

export const replay = (runId: string, options: Partial<ReplayOptions> = {}) =>
  api.post<Run>(`${runPath(runId)}/replay`, { ...useReplayOptions.getState(), ...options });

export const rerun = (runId: string, input?: RunInput) => api.post<Run>(`${runPath(runId)}/rerun`, { input });

export const fork = (runId: string, spanId: string, edit: CallEdit) =>
  api.post<Run>(`${runPath(runId)}/calls/${spanId}/fork`, edit);

/** A mutation that takes a way to start a run, and then shows that run. */
export function useBranch({ replace = false } = {}) {
  return useMutation({
    mutationFn: (start: () => Promise<Run>) => start(),
    onSuccess(run) {
      addRun(run);
      goTo(entityPath(run.entityId, { conversation: run.conversationId }), { replace });
    },
  });
}
