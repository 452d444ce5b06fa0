import { type ComponentProps, type ReactNode, useMemo } from "react";
import { executionsIn } from "../../../server/trace/graph/executions.ts";
import { Boundary } from "../../ui/boundary.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { Pane, Split, SplitHandle } from "../../ui/split.tsx";

const TraceGraph = lazyNamed(() => import("./trace-graph.tsx"), "TraceGraph");

/** Puts the graph above its children when the trace holds a workflow. Only then does the graph's code load. */
export function UnderGraph({ children, ...trace }: ComponentProps<typeof TraceGraph> & { children: ReactNode }) {
  const hasWorkflow = useMemo(() => executionsIn(trace.tree).length > 0, [trace.tree]);
  if (!hasWorkflow) return children;
  return (
    <Split id="trace-graph" orientation="vertical">
      <Pane id="graph" defaultSize="42%" minSize={140} collapsible>
        <Boundary name="The graph" resetKey={trace.traceId}>
          <TraceGraph {...trace} />
        </Boundary>
      </Pane>
      <SplitHandle label="Resize graph" />
      <Pane id="spans" minSize={160}>
        {children}
      </Pane>
    </Split>
  );
}
