import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import type { Meta } from "../../server/protocol/meta.ts";
import { api } from "../api/client.ts";

export const metaQuery = queryOptions({ queryKey: ["meta"], queryFn: () => api.get<Meta>("/meta") });

/** Loaded before any page is shown. */
export const useMeta = (): Meta => useSuspenseQuery(metaQuery).data;

export const useIsDeveloper = (): boolean => useMeta().ui_mode === "developer";
