import { DEVUI, isWithin } from "../../protocol/workflow.ts";
import { numberAt } from "../span.ts";
import { type Activity, type Delivery, durationOf, listAt, type Outcome, type Visit } from "./activity.ts";
import { type GraphNode, type Group, type Shape, shapesIn } from "./shape.ts";

/** `asking` waits for an answer, `held` at a breakpoint, and `gathering` for the rest of a fan-in. */
export type NodeStatus = Visit["status"] | "idle" | "asking" | "held" | "gathering";

export interface NodeState {
  status: NodeStatus;
  visits: Visit[];
  /** The sum over finished visits. Absent without spans. */
  durationMs?: number;
  /** The sources that its half-filled fan-in waits for. */
  awaited?: string[];
}

export interface EdgeState {
  /** Absent until a message is offered. */
  outcome?: Outcome;
  deliveries: Delivery[];
  counts: Record<Outcome, number>;
}

export interface GraphState {
  /** The superstep after which this was the state. Absent for the latest. */
  step?: number;
  nodes: Map<string, NodeState>;
  edges: Map<string, EdgeState>;
}

/** The paths of the executors that wait for a person, where a run's log says so. */
export interface Waits {
  /** With an open question. */
  askers?: string[];
  /** At a breakpoint, or with a call that is. */
  held?: string[];
}

export interface Moment extends Waits {
  step?: number;
}

/** The most telling first: an edge that ever delivered reads as delivered, unless it failed or holds a message. */
export const OUTCOMES: readonly Outcome[] = ["failed", "buffered", "delivered", "dropped"];

/** A buffered message counts as delivered once its fan-in has fired. */
export const outcomeAt = ({ outcome, releasedBy }: Delivery, step = Number.POSITIVE_INFINITY): Outcome =>
  releasedBy && releasedBy.step <= step ? "delivered" : outcome;

export function stateOf(shape: Shape, activity: Activity, { step, ...waits }: Moment = {}): GraphState {
  const state: GraphState = { step, nodes: new Map(), edges: new Map() };
  const soFar = <Item extends { step: number }>(items: Item[] = []) =>
    step === undefined ? items : items.filter((item) => item.step <= step);

  for (const { nodes, edges, groups } of shapesIn(shape)) {
    for (const { key } of edges) state.edges.set(key, edgeState(soFar(activity.deliveries.get(key)), step));
    for (const node of nodes.values()) {
      const visits = soFar(activity.visits.get(node.path));
      state.nodes.set(node.path, nodeState(node, visits, step === undefined ? waits : {}));
    }
    for (const group of groups) {
      const awaited = awaitedBy(group, state);
      const target = awaited && state.nodes.get(group.edges[0].to.path);
      if (!target) continue;
      target.awaited = awaited;
      if (target.status === "idle" || target.status === "completed") target.status = "gathering";
    }
  }
  return state;
}

function nodeState({ path }: GraphNode, visits: Visit[], { askers, held }: Waits): NodeState {
  const last = visits.at(-1);
  const isAsking = askers ? askers.some((asker) => isWithin(asker, path)) : last?.hasAsked;
  const status = last?.status ?? "idle";
  let durationMs: number | undefined;
  for (const visit of visits) {
    const own = durationOf(visit);
    if (own !== undefined) durationMs = (durationMs ?? 0) + own;
  }
  if (held?.some((holder) => isWithin(holder, path))) return { status: "held", visits, durationMs };
  return { status: isAsking && (!last || status === "completed") ? "asking" : status, visits, durationMs };
}

function edgeState(deliveries: Delivery[], step?: number): EdgeState {
  const counts = { delivered: 0, buffered: 0, dropped: 0, failed: 0 };
  for (const delivery of deliveries) counts[outcomeAt(delivery, step)]++;
  // Someone who steps through a loop wants to see what happened this time round.
  const present = deliveries.filter((delivery) => delivery.step === step).map((delivery) => outcomeAt(delivery, step));
  const outcome = OUTCOMES.find((outcome) => (present.length > 0 ? present.includes(outcome) : counts[outcome] > 0));
  return { outcome, deliveries, counts };
}

/** The sources that a fan-in still waits for. Undefined unless it holds a message. */
export function awaitedBy({ type, edges }: Group, state: GraphState): string[] | undefined {
  if (type !== "FanInEdgeGroup") return undefined;
  const isHeld = (delivery: Delivery) => outcomeAt(delivery, state.step) === "buffered";
  const held = edges.map(({ key }) => state.edges.get(key)?.deliveries.findLast(isHeld));
  const newest = held.reduce((a, b) => (a && (!b || a.row.startMs > b.row.startMs) ? a : b), undefined);
  if (!newest) return undefined;
  // The span knows best: a fork inherits messages that were buffered before its trace began.
  const named = listAt(newest.row, DEVUI.AWAITED_SOURCES);
  const isComplete = named?.length === numberAt(newest.row.tags ?? {}, DEVUI.AWAITED_COUNT);
  return edges
    .filter(({ from }, index) => !held[index] && (!named || !isComplete || named.includes(from.executor.id)))
    .map(({ from }) => from.executor.id);
}
