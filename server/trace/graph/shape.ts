import {
  type EdgeGroupDefinition,
  type ExecutorDefinition,
  PATH_SEPARATOR,
  type WorkflowDefinition,
} from "../../protocol/workflow.ts";

export interface GraphNode {
  /** Its id after those of the sub-workflows around it, as events and selections name it. */
  path: string;
  executor: ExecutorDefinition;
  isStart: boolean;
  parent?: GraphNode;
  /** The sub-workflow that it runs. */
  child?: Shape;
}

export interface GraphEdge {
  key: string;
  from: GraphNode;
  to: GraphNode;
  group: Group;
  condition?: string;
  /** The default case of a switch. */
  isDefault: boolean;
}

export interface Group {
  id: string;
  type: EdgeGroupDefinition["type"];
  selector?: string;
  edges: GraphEdge[];
}

/** What is drawn of a definition. Internal edges are left out. */
export interface Shape {
  name: string;
  /** By executor id, the start first. */
  nodes: Map<string, GraphNode>;
  groups: Group[];
  edges: GraphEdge[];
}

export const edgeKey = (fromPath: string, toPath: string): string => JSON.stringify([fromPath, toPath]);

export function shapeOf(definition: WorkflowDefinition, parent?: GraphNode): Shape {
  const executors = new Map(Object.entries(definition.executors));
  const nodes = new Map<string, GraphNode>();
  const edges = new Map<string, GraphEdge>();

  function nodeOf(id: string): GraphNode {
    const known = nodes.get(id);
    if (known) return known;
    const executor = { type: "Executor", ...executors.get(id), id };
    const path = parent ? parent.path + PATH_SEPARATOR + id : id;
    const node: GraphNode = { path, executor, isStart: id === definition.start_executor_id, parent };
    if (executor.workflow) node.child = shapeOf(executor.workflow, node);
    nodes.set(id, node);
    return node;
  }

  function groupOf({ id, type, selection_func_name, cases, edges: pairs }: EdgeGroupDefinition): Group {
    const group: Group = { id, type, selector: selection_func_name ?? undefined, edges: [] };
    for (const pair of pairs) {
      const [from, to] = [nodeOf(pair.source_id), nodeOf(pair.target_id)];
      const key = edgeKey(from.path, to.path);
      const own = cases?.find(({ target_id }) => target_id === pair.target_id);
      const condition = own?.condition_name ?? pair.condition_name ?? undefined;
      // .NET allows several edges between two executors. They share one line.
      const edge = edges.get(key) ?? { key, from, to, group, condition, isDefault: own?.type === "Default" };
      edges.set(key, edge);
      group.edges.push(edge);
    }
    return group;
  }

  for (const id of [definition.start_executor_id, ...executors.keys()]) nodeOf(id);
  const groups = definition.edge_groups.filter(({ type }) => type !== "InternalEdgeGroup").map(groupOf);
  return { name: definition.name, nodes, groups, edges: [...edges.values()] };
}

/** The shape and every sub-workflow inside it. */
export const shapesIn = (shape: Shape): Shape[] => [
  shape,
  ...[...shape.nodes.values()].flatMap(({ child }) => (child ? shapesIn(child) : [])),
];

export const allNodes = (shape: Shape): GraphNode[] => shapesIn(shape).flatMap(({ nodes }) => [...nodes.values()]);

export const allEdges = (shape: Shape): GraphEdge[] => shapesIn(shape).flatMap(({ edges }) => edges);

/** The sub-workflow executors around a node, innermost first. */
export const holdersOf = ({ parent }: GraphNode): GraphNode[] => (parent ? [parent, ...holdersOf(parent)] : []);

/** What decides whether a message takes this edge, in few words: `(order) => order.total > 3` is `total > 3`. */
export function ruleOf({ condition, isDefault }: GraphEdge): string | undefined {
  if (isDefault) return "otherwise";
  const [, parameters, body] = /^(?:async )?(\([^()]*\)|[\w$]+) ?=> ?(.+)/.exec(condition ?? "") ?? [];
  if (!body) return condition;
  const names = new Set(parameters.match(/[\w$]+/g));
  // Quoted text is matched only to be skipped.
  return body.replace(/(["'`]).*?\1|(?<![\w$.])([\w$]+)\??\./g, (match, _, name) => (names.has(name) ? "" : match));
}
