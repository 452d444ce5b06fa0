import { isAllForeign } from "../../../server/trace/replayable.ts";
import { useEntity } from "../../state/entities.ts";
import type { OpenTrace } from "../debug/open-trace.ts";

/** Whether the run's calls pass through our runtime, where they can be stopped. */
export function useIsOurs({ run, tree }: OpenTrace): boolean {
  // Looking at a trace must not load the entity's code.
  const { data: entity } = useEntity(run?.entityId ?? "", { enabled: false });
  return run !== undefined && !entity?.info?.framework && !isAllForeign(tree);
}

export function useCanReplay(trace: OpenTrace): boolean {
  const { run, tree } = trace;
  const beganAtCheckpoint = run?.parentRunId && !run.origin;
  const isToolAlone = tree.nodes[0]?.row.category === "tool";
  return useIsOurs(trace) && run?.traceId !== undefined && !beganAtCheckpoint && !isToolAlone;
}
