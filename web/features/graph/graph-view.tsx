import { ReactFlowProvider } from "@xyflow/react";
import { memo, type ReactNode, useCallback, useMemo, useState } from "react";
import { createPortal } from "react-dom";
import type { Run } from "../../../server/protocol/run.ts";
import type { Activity } from "../../../server/trace/graph/activity.ts";
import { type GraphNode, holdersOf, type Shape } from "../../../server/trace/graph/shape.ts";
import { type GraphState, type NodeStatus, stateOf, type Waits } from "../../../server/trace/graph/state.ts";
import type { SpanTree } from "../../../server/trace/tree.ts";
import { select } from "../../state/selection.ts";
import { Loading } from "../../ui/spinner.tsx";
import { useSize } from "../../ui/use-size.ts";
import { bestFor } from "./camera.ts";
import { Canvas } from "./canvas.tsx";
import { EdgeDetails } from "./details/edge-details.tsx";
import { NodeDetails } from "./details/node-details.tsx";
import { StepDetails } from "./details/step-details.tsx";
import type { Item, Layout } from "./layout.ts";
import { Legend } from "./legend.tsx";
import type { Scene } from "./scene.ts";
import { Scrubber } from "./scrubber.tsx";
import { Tools } from "./tools.tsx";
import { useGraphSelection } from "./use-graph-selection.ts";
import { useLayouts } from "./use-layouts.ts";
import { useSuperstep } from "./use-superstep.ts";

interface GraphViewProps {
  shape: Shape;
  activity: Activity;
  tree: SpanTree;
  traceId?: string;
  /** One of our runs, which has checkpoints. */
  run?: Run;
  waits?: Waits;
  /** Shown above the graph. */
  notice?: ReactNode;
  /** Where details go, on a page that has a place for them. Otherwise they stand beside the graph. */
  detailsSlot?: HTMLElement | null;
}

export const GraphView = memo(({ shape, activity, tree, traceId, run, waits, notice, detailsSlot }: GraphViewProps) => {
  const [wantedStep, setStep] = useSuperstep();
  const hasRun = run !== undefined || traceId !== undefined;
  const step = hasRun && wantedStep !== undefined ? Math.min(wantedStep, activity.lastStep) : undefined;
  const state = useMemo(() => stateOf(shape, activity, { step, ...waits }), [shape, activity, step, waits]);
  const { target, node, edges } = useGraphSelection(shape, activity, tree);
  const { open, toggle } = useOpenSubWorkflows(node ?? edges[0]?.from);

  const [measureRoom, room] = useSize();
  const [measurePane, pane] = useSize();
  const layouts = useLayouts(shape, open);
  // Chosen for the whole room, so that the graph does not turn when details open beside it.
  const layout = room.width > 0 && pane.width > 0 && pane.height > 0 && layouts ? bestFor(layouts, room) : undefined;

  // An executor that was selected elsewhere is only marked, so that nothing moves under the pointer.
  const [chosen, setChosen] = useState<string>();
  const choose = useCallback<Scene["choose"]>(({ node, edge }) => {
    setChosen(node?.path);
    select(
      edge ? { kind: "edge", from: edge.from.path, to: edge.to.path } : node && { kind: "executor", id: node.path },
    );
  }, []);
  const selected = new Set(node ? [node.path] : edges.map(({ key }) => key));

  let details: ReactNode;
  if (target?.kind === "edge" && edges[0]) {
    details = <EdgeDetails key={edges[0].key} {...{ state, tree, traceId, hasRun }} edge={edges[0]} />;
  } else if (target?.kind === "executor" && node && node.path === chosen) {
    details = <NodeDetails key={node.path} {...{ node, state, traceId, hasRun }} />;
  } else if (step !== undefined && run)
    details = <StepDetails run={run} step={step} onClose={() => setStep(undefined)} />;

  return (
    <ReactFlowProvider>
      <section aria-label="Workflow graph" className="@container flex h-full min-h-0 flex-col">
        {notice}
        <div ref={measureRoom} className="flex min-h-0 flex-1 @2xl:flex-row flex-col">
          <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-sunken/60">
            {hasRun && (
              <Legend
                state={state}
                isTraced={traceId !== undefined}
                forkedAfter={run?.parentRunId ? stepsBefore(activity) : 0}
              />
            )}
            <div ref={measurePane} className="min-h-0 flex-1">
              {!layouts && <Loading />}
              {layout && (
                <Canvas
                  runKey={run?.id}
                  layout={layout}
                  pane={pane}
                  scene={{ state, hasRun, selected, choose, toggle }}
                  action={actionIn(layout, state)}
                  onClear={() => select(undefined)}
                />
              )}
            </div>
          </div>
          {details && detailsSlot && createPortal(details, detailsSlot)}
          {details && !detailsSlot && (
            <div className="flex @max-2xl:max-h-1/2 @2xl:w-88 flex-col @max-2xl:border-t @2xl:border-l">{details}</div>
          )}
        </div>
        <div className="flex h-9 shrink-0 items-center justify-end gap-2 border-t px-2">
          {activity.lastStep > 0 && <Scrubber step={step} lastStep={activity.lastStep} onChange={setStep} />}
          {layout && <Tools {...{ shape, state, layout, pane }} onFind={(node) => choose({ node })} />}
        </div>
      </section>
    </ReactFlowProvider>
  );
});

/** The paths of the sub-workflows that are drawn open. Selecting something inside one opens it. */
function useOpenSubWorkflows(selected: GraphNode | undefined) {
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [opener, setOpener] = useState<GraphNode>();
  if (selected !== opener) {
    setOpener(selected);
    const closed = selected ? holdersOf(selected).filter(({ path }) => !open.has(path)) : [];
    if (closed.length > 0) setOpen(new Set([...open, ...closed.map(({ path }) => path)]));
  }
  const toggle = useCallback(
    (path: string) =>
      setOpen((paths) => new Set(paths.has(path) ? [...paths].filter((other) => other !== path) : [...paths, path])),
    [],
  );
  return { open, toggle };
}

/** How many supersteps a fork took over from the run that it came from. */
const stepsBefore = ({ visits, deliveries, lastStep }: Activity): number =>
  [...visits.values(), ...deliveries.values()].reduce((least, [{ step }]) => Math.min(least, step), lastStep) - 1;

const URGENT: NodeStatus[] = ["failed", "held", "running", "asking", "gathering"];

/** The item that most deserves a look: where the run failed or waits, else where it got to. */
function actionIn({ items }: Layout, { nodes, edges, step }: GraphState): string | undefined {
  const failedEdge = items.find(({ key, edge }) => edge && edges.get(key)?.outcome === "failed");
  const cards = items.filter(({ node }) => node);
  const urgent = URGENT.map((wanted) => cards.findLast(({ key }) => nodes.get(key)?.status === wanted)).find(Boolean);
  const stepOf = ({ key }: Item) => nodes.get(key)?.visits.at(-1)?.step ?? 0;
  const latest = cards.reduce((a, b) => (stepOf(b) > stepOf(a) ? b : a));
  return (step === undefined ? (failedEdge ?? urgent ?? latest) : latest).key;
}
