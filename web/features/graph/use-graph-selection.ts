import { useMemo } from "react";
import type { Activity } from "../../../server/trace/graph/activity.ts";
import { locateSpan } from "../../../server/trace/graph/locate.ts";
import {
  allEdges,
  allNodes,
  edgeKey,
  type GraphEdge,
  type GraphNode,
  type Shape,
} from "../../../server/trace/graph/shape.ts";
import type { SpanTree } from "../../../server/trace/tree.ts";
import { type Target, useSelection } from "../../state/selection.ts";

interface GraphSelection {
  target?: Target;
  node?: GraphNode;
  /** Several for the span of a fan-out or a switch. */
  edges: GraphEdge[];
}

/** What the selection that chat, graph and timeline share is on this graph. */
export function useGraphSelection(shape: Shape, activity: Activity, tree: SpanTree): GraphSelection {
  const { target } = useSelection();
  return useMemo(() => {
    const { path, edgeKeys = [] } = locate(target, activity, tree);
    const node = path === undefined ? undefined : allNodes(shape).find((node) => node.path === path);
    return { target, node, edges: allEdges(shape).filter(({ key }) => edgeKeys.includes(key)) };
  }, [target, shape, activity, tree]);
}

function locate(
  target: Target | undefined,
  activity: Activity,
  tree: SpanTree,
): { path?: string; edgeKeys?: string[] } {
  if (!target) return {};
  if (target.kind === "edge") return { edgeKeys: [edgeKey(target.from, target.to)] };
  if (target.kind === "executor") return { path: target.id };
  const span =
    target.kind === "span" ? tree.byId.get(target.id) : tree.nodes.find(({ row }) => row.toolCallId === target.id);
  return span ? locateSpan(span, activity) : {};
}
