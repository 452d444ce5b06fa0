import { useQuery } from "@tanstack/react-query";
import type { Run } from "../../server/protocol/run.ts";
import type { Cost, ModelName, Prices } from "../../server/trace/cost.ts";
import { api } from "../api/client.ts";

/** The prices of these models at a time. Undefined until they are known. */
export const usePrices = (models: ModelName[], atMs: number): Prices | undefined =>
  useQuery({
    queryKey: ["prices", models, atMs],
    queryFn: () => api.post<Prices>("/api/prices/lookup", { models, atMs }),
    enabled: models.length > 0,
    // A running trace keeps its costs while the price of one more model is looked up.
    placeholderData: (previous, query) => (query?.queryKey[2] === atMs ? previous : undefined),
  }).data;

/** The cost of the conversation that a run is in, once that run has halted. */
export const useConversationCost = (run: Run | undefined) =>
  useQuery({
    queryKey: ["prices", run?.conversationId, run?.id, run?.haltedAt],
    queryFn: () =>
      api.get<Cost & { runCount: number }>(`/api/conversations/${encodeURIComponent(run?.conversationId ?? "")}/cost`),
    enabled: run !== undefined && run.status !== "running",
    // Later runs add to it.
    gcTime: 0,
  }).data;
