import type { EdgeGroupDefinition, WorkflowDefinition } from "../../protocol/workflow.ts";
import type { Condition, EdgeGroup, Graph, Selector } from "./graph.ts";
import { typeOfSchema } from "./message-type.ts";

const MAX_LABEL_LENGTH = 100;

/** Computes once per object, which must not change. */
export function cached<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

/** A function's name or, for one that is written in place, the start of its source. */
export const labelOf = cached((code: Condition | Selector): string => {
  if (code.name && code.name !== "when" && code.name !== "select") return code.name;
  const source = String(code).replace(/\s+/g, " ");
  return source.length > MAX_LABEL_LENGTH ? `${source.slice(0, MAX_LABEL_LENGTH - 1)}…` : source;
});

export const definitionOf = cached((graph: Graph): WorkflowDefinition => {
  const publishing = (kind: string) =>
    graph.outputKinds ? [...graph.outputKinds].filter((entry) => entry[1] === kind).map(([id]) => id) : null;
  const executors = [...graph.executors.values()].map(({ id, type, description, input, graph: child }) => [
    id,
    { id, type, description, input_type: input && typeOfSchema(input), workflow: child && definitionOf(child) },
  ]);
  return {
    id: graph.id,
    name: graph.name,
    description: graph.description,
    start_executor_id: graph.start.id,
    max_iterations: graph.maxIterations,
    executors: Object.fromEntries(executors),
    edge_groups: graph.groups.map(groupDefinition),
    output_executors: publishing("output"),
    intermediate_executors: publishing("intermediate"),
  };
});

export const definitionText = cached((graph: Graph) => JSON.stringify(definitionOf(graph)));

function groupDefinition({ id, type, sources, targets, conditions, select }: EdgeGroup): EdgeGroupDefinition {
  const ends = targets.map((target, index) => {
    const when = conditions?.[index];
    return { target_id: target.id, condition_name: when && labelOf(when) };
  });
  return {
    id,
    type,
    edges: sources.flatMap((source) => ends.map((end) => ({ source_id: source, ...end }))),
    selection_func_name: select && labelOf(select),
    cases:
      type === "SwitchCaseEdgeGroup"
        ? ends.map((end) => ({ type: end.condition_name ? "Case" : "Default", ...end }))
        : undefined,
  };
}
