import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { WorkflowDefinition } from "../../../server/protocol/workflow.ts";
import { shapeOf } from "../../../server/trace/graph/shape.ts";
import { api, isNotFound } from "../../api/client.ts";

/** The shape of one build of a workflow. `known` is a definition that is at hand, and is used if it is that build. */
export function useShape(workflowId: string | undefined, known?: WorkflowDefinition) {
  const isKnown = workflowId === undefined || workflowId === known?.id;
  const query = useQuery({
    queryKey: ["definition", workflowId],
    queryFn: isKnown
      ? skipToken
      : () => api.get<WorkflowDefinition>(`/api/workflows/${encodeURIComponent(workflowId)}/definition`),
    // An app may export its build span after the spans of its run.
    refetchInterval: ({ state }) => isNotFound(state.error) && 3000,
  });
  const definition = isKnown ? known : query.data;
  return { query, shape: useMemo(() => definition && shapeOf(definition), [definition]) };
}
