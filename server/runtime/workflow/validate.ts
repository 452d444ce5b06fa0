import { jsonSchemaOf } from "../schema.ts";
import type { Executor } from "./executor.ts";
import { type EdgeGroup, type Graph, targetsOf, WorkflowBuildError } from "./graph.ts";
import { canFit, typeOfSchema } from "./message-type.ts";

/** Throws on what cannot work, and returns warnings about what may not. */
export function validate(graph: Graph): string[] {
  const warnings: string[] = [];
  const edges = new Set<string>();
  for (const group of graph.groups.filter(({ type }) => type !== "InternalEdgeGroup")) {
    checkSize(group, warnings);
    for (const source of group.sources) {
      for (const target of group.targets) {
        const edge = `"${source}" to "${target.id}"`;
        if (edges.has(edge)) {
          throw new WorkflowBuildError("EDGE_DUPLICATION", `There are two edges from ${edge}. Join them into one.`);
        }
        edges.add(edge);
        if (source === target.id) warnings.push(`"${source}" has an edge to itself. Make sure that the loop ends.`);
        checkTypes(graph.executors.get(source) as Executor, target, group.type === "FanInEdgeGroup");
      }
    }
  }
  checkReachable(graph);
  return warnings;
}

function checkSize({ type, sources, targets, conditions = [] }: EdgeGroup, warnings: string[]): void {
  const refuse = (message: string) => {
    throw new WorkflowBuildError("STRUCTURE", message);
  };
  if (type === "FanInEdgeGroup" && sources.length < 2) {
    refuse(`The fan-in to "${targets[0].id}" needs at least two sources. For one, use addEdge().`);
  }
  if (type === "FanOutEdgeGroup" && targets.length < 2) {
    refuse(`The fan-out from "${sources[0]}" needs at least two targets. For one, use addEdge().`);
  }
  if (type !== "SwitchCaseEdgeGroup") return;
  const name = `The switch from "${sources[0]}"`;
  if (targets.length < 2) refuse(`${name} needs at least two cases.`);
  if (conditions.filter((when) => !when).length !== 1)
    refuse(`${name} needs exactly one default: a case without when.`);
  if (conditions.at(-1)) warnings.push(`${name} has cases after its default, which are never reached.`);
}

function checkTypes(source: Executor, target: Executor, asList: boolean): void {
  const sent = (source.sends && jsonSchemaOf(source.sends)) ?? {};
  if (canFit(asList ? { type: "array", items: sent } : sent, target.input && jsonSchemaOf(target.input))) return;
  throw new WorkflowBuildError(
    "TYPE_COMPATIBILITY",
    `The edge from "${source.id}" to "${target.id}" can never deliver: it carries ${asList ? "a list of " : ""}` +
      `${typeOfSchema(source.sends)}, and "${target.id}" takes ${typeOfSchema(target.input)}.`,
  );
}

function checkReachable(graph: Graph): void {
  const reached = new Set([graph.start.id]);
  for (const id of reached) for (const target of targetsOf(graph, id)) reached.add(target.id);
  const unreached = [...graph.executors.keys()].filter((id) => !reached.has(id));
  if (unreached.length === 0) return;
  throw new WorkflowBuildError(
    "GRAPH_CONNECTIVITY",
    `No path leads from the start, "${graph.start.id}", to "${unreached.join('", "')}". Add an edge.`,
  );
}
