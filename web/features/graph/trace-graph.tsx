import { ChevronDown, Workflow } from "lucide-react";
import { useMemo } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { remarksOn } from "../../../server/trace/graph/endings.ts";
import { executionsIn } from "../../../server/trace/graph/executions.ts";
import { activityFromSpans } from "../../../server/trace/graph/from-spans.ts";
import type { Shape } from "../../../server/trace/graph/shape.ts";
import { stateOf } from "../../../server/trace/graph/state.ts";
import type { SpanNode, SpanTree } from "../../../server/trace/tree.ts";
import { isNotFound } from "../../api/client.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { GraphView } from "./graph-view.tsx";
import { paceFor, usePaced } from "./use-paced.ts";
import { useShape } from "./use-shape.ts";

interface TraceGraphProps {
  traceId: string;
  tree: SpanTree;
  /** The run that made the trace, if it is one of ours. */
  run?: Run;
}

/** The graph of a workflow in any trace, drawn from its definition and spans alone. */
export function TraceGraph({ traceId, tree: live, run }: TraceGraphProps) {
  const tree = usePaced(live, paceFor(live.nodes.length));
  const executions = useMemo(() => executionsIn(tree), [tree]);
  const wanted = useParam("workflow");
  const execution = executions.find(({ row }) => row.id === wanted) ?? executions.at(0);
  const { shape, query } = useShape(execution?.row.tags?.["workflow.id"]?.toString());
  if (!execution) return null;
  // A workflow that an agent's tool ran has no checkpoints in the run.
  const ownRun = run?.workflowId && executions[0] === execution ? run : undefined;
  return (
    <div className="flex h-full flex-col">
      {executions.length > 1 && <Picker executions={executions} chosen={execution} />}
      <div className="min-h-0 flex-1">
        {shape && <ExecutionGraph key={execution.row.id} {...{ shape, execution, tree, traceId }} run={ownRun} />}
        {!shape && !isNotFound(query.error) && <QueryFallback query={query} />}
        {!shape && isNotFound(query.error) && (
          <EmptyState icon={Workflow} title="This workflow's definition has not arrived">
            It travels on the workflow.build span. Set up the app's exporter before the workflow is built.
          </EmptyState>
        )}
      </div>
    </div>
  );
}

function ExecutionGraph({ execution, ...props }: TraceGraphProps & { shape: Shape; execution: SpanNode }) {
  const { shape } = props;
  const activity = useMemo(() => activityFromSpans(shape, [execution]), [shape, execution]);
  const notice = useMemo(() => {
    const remarks = remarksOn(execution, stateOf(shape, activity));
    return (
      remarks.length > 0 && (
        <Notice tone="warning" className="rounded-none border-x-0 border-t-0">
          {remarks.join(" ")}
        </Notice>
      )
    );
  }, [execution, shape, activity]);
  return <GraphView {...props} activity={activity} notice={notice} />;
}

function Picker({ executions, chosen }: { executions: SpanNode[]; chosen: SpanNode }) {
  const nameOf = ({ row }: SpanNode, index: number) => `${index + 1}. ${row.subject ?? row.name}`;
  const trigger = (
    <Button size="sm" variant="ghost" icon={Workflow}>
      {nameOf(chosen, executions.indexOf(chosen))}
      <ChevronDown />
    </Button>
  );
  return (
    <div className="flex items-center gap-2 border-b px-3 py-1 text-faint text-xs">
      {executions.length} workflow runs in this trace
      <Menu trigger={trigger}>
        {executions.map((execution, index) => (
          <MenuItem
            key={execution.row.id}
            checked={execution === chosen}
            onSelect={() => setParams({ workflow: execution.row.id, superstep: undefined })}
          >
            {nameOf(execution, index)}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}
