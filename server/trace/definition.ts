// `workflow.definition` in one shape, whichever framework wrote it. It comes from other apps, so nothing is assumed.
import { isObject, type Json, type JsonObject } from "../protocol/json.ts";
import type {
  EdgeGroupDefinition,
  EdgeGroupType,
  ExecutorDefinition,
  WorkflowDefinition,
} from "../protocol/workflow.ts";
import { jsonOf, listOf, objectOf, objectsOf, textOf } from "./dialects/values.ts";
import type { Attributes } from "./span.ts";

/** .NET writes an edge's kind as a name or as its place in this list. */
const DOTNET_KINDS: [name: string, EdgeGroupType][] = [
  ["direct", "SingleEdgeGroup"],
  ["fanout", "FanOutEdgeGroup"],
  ["fanin", "FanInEdgeGroup"],
];

const textsOf = (value: Json | undefined): string[] => listOf(value).filter((item) => typeof item === "string");

/** `Namespace.Type`1[[Argument]]` becomes `Type`. */
export const shortTypeName = (name: string): string => /^(?:\w+[.+])+(\w+)(?:[`[,].*)?$/s.exec(name)?.[1] ?? name;

export function definitionOf(attributes: Attributes): WorkflowDefinition | undefined {
  const given = objectOf(jsonOf(attributes["workflow.definition"]));
  const known = { id: attributes["workflow.id"], name: attributes["workflow.name"] };
  if (typeof given.startExecutorId === "string") return fromPython({ ...known, ...dotnetToPython(given) });
  return typeof given.start_executor_id === "string" ? fromPython({ ...known, ...given }) : undefined;
}

function fromPython(given: JsonObject): WorkflowDefinition {
  const executors = Object.entries(objectOf(given.executors)).map(([id, one]) => [id, toExecutor(id, objectOf(one))]);
  return {
    id: textOf(given.id) ?? "",
    name: textOf(given.name) ?? "Workflow",
    description: textOf(given.description),
    start_executor_id: textOf(given.start_executor_id) ?? "",
    max_iterations: Number(textOf(given.max_iterations)) || 0,
    executors: Object.fromEntries(executors),
    edge_groups: objectsOf(given.edge_groups).map(toGroup),
    output_executors: Array.isArray(given.output_executors) ? textsOf(given.output_executors) : null,
    intermediate_executors: Array.isArray(given.intermediate_executors) ? textsOf(given.intermediate_executors) : null,
  };
}

function toExecutor(id: string, { type, description, input_type, workflow }: JsonObject): ExecutorDefinition {
  return {
    id,
    type: textOf(type) ?? "Executor",
    description: textOf(description),
    input_type: textOf(input_type),
    workflow: isObject(workflow) ? fromPython(workflow) : undefined,
  };
}

function toGroup({ id, type, edges, selection_func_name, cases }: JsonObject, index: number): EdgeGroupDefinition {
  const target = (one: JsonObject) => ({
    target_id: textOf(one.target_id) ?? "",
    condition_name: textOf(one.condition_name),
  });
  return {
    id: textOf(id) ?? `${textOf(type)}/${index}`,
    type: (textOf(type) ?? "SingleEdgeGroup") as EdgeGroupType,
    edges: objectsOf(edges).map((edge) => ({ source_id: textOf(edge.source_id) ?? "", ...target(edge) })),
    selection_func_name: textOf(selection_func_name),
    cases: cases
      ? objectsOf(cases).map((one) => ({ type: one.type === "Default" ? "Default" : "Case", ...target(one) }))
      : undefined,
  };
}

function dotnetToPython({
  startExecutorId,
  executors,
  edges,
  requestPorts,
  outputExecutorIds,
}: JsonObject): JsonObject {
  const typed = Object.entries(objectOf(executors)).map(([id, executor]) => {
    const { executorType } = objectOf(executor);
    return [id, { type: shortTypeName(textOf(objectOf(executorType).typeName ?? executorType) ?? "Executor") }];
  });
  const ports = objectsOf(requestPorts).flatMap(({ portId }) =>
    typeof portId === "string" ? [[portId, { type: "RequestPort" }]] : [],
  );
  // A fan-in is listed under each of its sources.
  const distinct = new Map(
    Object.values(objectOf(edges))
      .flatMap(objectsOf)
      .map((edge) => [JSON.stringify(edge), edge]),
  );
  return {
    start_executor_id: startExecutorId,
    executors: Object.fromEntries([...typed, ...ports]),
    edge_groups: [...distinct.values()].map(dotnetGroup),
    output_executors: isObject(outputExecutorIds) ? Object.keys(outputExecutorIds) : outputExecutorIds,
  };
}

function dotnetGroup({ kind, hasCondition, hasAssigner, connection }: JsonObject): JsonObject {
  const type = DOTNET_KINDS.find(([name], index) => kind === index || textOf(kind)?.toLowerCase() === name)?.[1];
  const sources = textsOf(objectOf(connection).sourceIds);
  const sinks = textsOf(objectOf(connection).sinkIds);
  // One side is always a single executor.
  const pairs =
    sources.length > 1 ? sources.map((source) => [source, sinks[0]]) : sinks.map((sink) => [sources[0], sink]);
  return {
    type: type ?? "SingleEdgeGroup",
    edges: pairs.map(([source_id, target_id]) => ({
      source_id,
      target_id,
      condition_name: hasCondition ? "condition" : null,
    })),
    selection_func_name: hasAssigner ? "selector" : null,
  };
}
