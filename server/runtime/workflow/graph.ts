import { createHash } from "node:crypto";
import { type EdgeGroupType, INTERNAL_SOURCE } from "../../protocol/workflow.ts";
import type { MaybeAsync } from "../maybe-async.ts";
import type { Executor, StepRef, Undeclared } from "./executor.ts";
import type { WorkflowTelemetryOptions } from "./spans.ts";

export type Condition<Message = Undeclared> = (message: Message) => MaybeAsync<unknown>;
export type Selector<Message = Undeclared> = (message: Message, targetIds: string[]) => MaybeAsync<StepRef[]>;

export interface EdgeGroup {
  id: string;
  type: EdgeGroupType;
  /** Only a fan-in has several. */
  sources: string[];
  targets: Executor[];
  /** One per target. In a switch, the default has none. */
  conditions?: (Condition | undefined)[];
  select?: Selector;
}

/** A workflow's structure. It never changes after the build. */
export interface Graph {
  id: string;
  name: string;
  description?: string;
  start: Executor;
  maxIterations: number;
  executors: Map<string, Executor>;
  groups: EdgeGroup[];
  /** The groups that leave each source. */
  outgoing: Map<string, EdgeGroup[]>;
  /** Whose outputs are published, and as what. Absent when everyone's are results. */
  outputKinds?: Map<string, "output" | "intermediate">;
  telemetry?: WorkflowTelemetryOptions;
}

export class WorkflowBuildError extends Error {
  override name = "WorkflowBuildError";

  constructor(
    readonly code: "STRUCTURE" | "EDGE_DUPLICATION" | "TYPE_COMPATIBILITY" | "GRAPH_CONNECTIVITY" | "OUTPUT_VALIDATION",
    message: string,
  ) {
    super(message);
  }
}

export type GroupDraft = Omit<EdgeGroup, "id">;

export const internalGroup = (target: Executor): GroupDraft => ({
  type: "InternalEdgeGroup",
  sources: [INTERNAL_SOURCE + target.id],
  targets: [target],
});

/** The id follows from the edges, so that spans from before a restart still match the definition. */
export function identifyGroup(workflowName: string, group: GroupDraft): EdgeGroup {
  const identity = JSON.stringify([workflowName, group.sources, group.targets.map(({ id }) => id)]);
  const hash = createHash("sha256").update(identity).digest("hex");
  return { ...group, id: `${group.type}/${hash.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5")}` };
}

export function groupsBySource(groups: EdgeGroup[]): Map<string, EdgeGroup[]> {
  const outgoing = new Map<string, EdgeGroup[]>();
  for (const group of groups) for (const source of group.sources) pushTo(outgoing, source, group);
  return outgoing;
}

export function pushTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export const targetsOf = (graph: Graph, source: string): Executor[] =>
  graph.outgoing.get(source)?.flatMap(({ targets }) => targets) ?? [];
