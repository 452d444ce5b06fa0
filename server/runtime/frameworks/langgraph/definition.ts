import { randomUUID } from "node:crypto";
import type { CompiledStateGraph } from "@langchain/langgraph";
import type { EdgeGroupDefinition, WorkflowDefinition } from "../../../protocol/workflow.ts";

// biome-ignore lint/suspicious/noExplicitAny: graphs of any state
export type Graph = CompiledStateGraph<any, any, any>;

const START = "__start__";
const END = "__end__";

/** The graph in the terms of our workflows, for the graph view. One from `entrypoint()` has no edges to draw. */
export async function definitionOf(graph: Graph, name: string): Promise<WorkflowDefinition | undefined> {
  if (!graph.builder) return undefined;
  const drawing = await graph.getGraphAsync();
  const entries = drawing.edges.filter(({ source }) => source === START);
  // The start is a node of its own only where it decides something.
  const start = entries.length === 1 && !entries[0].conditional ? entries[0].target : START;
  const isShown = (id: string) => id !== END && (id !== START || start === START);

  const subgraphs = new Map<string, Graph>();
  for await (const [id, subgraph] of graph.getSubgraphsAsync()) subgraphs.set(id, subgraph as Graph);
  const executors: WorkflowDefinition["executors"] = {};
  for (const id of Object.keys(drawing.nodes).filter(isShown)) {
    const subgraph = subgraphs.get(id);
    const workflow = subgraph && (await definitionOf(subgraph, id));
    executors[id] = { id, type: workflow ? "WorkflowExecutor" : "FunctionExecutor", workflow };
  }

  const groups = new Map<string, EdgeGroupDefinition>();
  const joins = [...(graph.builder.waitingEdges ?? [])];
  for (const { source, target, conditional, data } of drawing.edges) {
    if (!isShown(source) || !isShown(target)) continue;
    const isJoin = joins.some(([sources, to]) => to === target && sources.includes(source));
    const type = conditional ? "FanOutEdgeGroup" : isJoin ? "FanInEdgeGroup" : "SingleEdgeGroup";
    const id = `${type}/${conditional ? source : isJoin ? target : `${source}:${target}`}`;
    const group = groups.get(id) ?? { id, type, edges: [], selection_func_name: conditional ? "condition" : undefined };
    group.edges.push({ source_id: source, target_id: target, condition_name: data });
    groups.set(id, group);
  }

  return {
    id: randomUUID(),
    name,
    start_executor_id: start,
    max_iterations: graph.config?.recursionLimit ?? 25,
    executors,
    edge_groups: [...groups.values()],
    output_executors: null,
    intermediate_executors: null,
  };
}
