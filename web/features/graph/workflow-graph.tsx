import { useMemo } from "react";
import type { JsonObject } from "../../../server/protocol/json.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { pendingRequests } from "../../../server/protocol/run-view.ts";
import type { WorkflowDefinition } from "../../../server/protocol/workflow.ts";
import { activityFromEvents } from "../../../server/trace/graph/from-events.ts";
import { activityFromSpans } from "../../../server/trace/graph/from-spans.ts";
import type { Shape } from "../../../server/trace/graph/shape.ts";
import { useRun } from "../../state/use-run.ts";
import { useTrace } from "../../state/use-trace.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { GraphView } from "./graph-view.tsx";
import { paceFor, usePaced } from "./use-paced.ts";
import { useShape } from "./use-shape.ts";

interface WorkflowGraphProps {
  /** Today's code. A run is drawn from the definition that it ran with. */
  definition?: JsonObject;
  /** The selected run, absent before the first. */
  run?: Run;
  detailsSlot?: HTMLElement | null;
}

/** The graph of one of our workflows. It fills its parent. */
export function WorkflowGraph({ definition, run, detailsSlot }: WorkflowGraphProps) {
  const { shape, query } = useShape(run?.workflowId, definition as WorkflowDefinition | undefined);
  if (!shape) return <QueryFallback query={query} />;
  return <RunGraph shape={shape} run={run} detailsSlot={detailsSlot} />;
}

function RunGraph({ shape, run, detailsSlot }: Omit<WorkflowGraphProps, "definition"> & { shape: Shape }) {
  const log = useRun(run?.id);
  const trace = useTrace(run?.traceId);
  const runId = run?.id;
  const live = useMemo(() => ({ runId, log, tree: trace.tree }), [runId, log, trace.tree]);
  const paced = usePaced(live, paceFor(log.view.seq + trace.rows.length));
  // Another run shows at once.
  const {
    log: { events, view },
    tree,
  } = paced.runId === runId ? paced : live;

  const traced = useMemo(() => activityFromSpans(shape, tree.roots), [shape, tree]);
  const activity = useMemo(() => activityFromEvents(events.slice(0, view.seq), traced), [events, view.seq, traced]);
  const waits = useMemo(
    () => ({
      askers: pendingRequests(view).map(({ executorId = "" }) => executorId),
      held: view.debug?.stops.flatMap(({ executorId }) => executorId ?? []),
    }),
    [view],
  );
  return <GraphView {...{ shape, activity, tree, run, waits, detailsSlot }} traceId={run?.traceId} />;
}
