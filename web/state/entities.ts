import { useQuery } from "@tanstack/react-query";
import type { EntityDetail, EntityList } from "../../server/protocol/entity.ts";
import { api } from "../api/client.ts";

export const useEntities = () =>
  useQuery({ queryKey: ["entities"], queryFn: () => api.get<EntityList>("/chat/entities") });

/** Asking for an entity loads its code. */
export const useEntity = (id: string, { enabled = true } = {}) =>
  useQuery({
    enabled,
    queryKey: ["entities", id],
    queryFn: () => api.get<EntityDetail>(`/chat/entities/${encodeURIComponent(id)}`),
  });
