import { DEVUI } from "../../protocol/workflow.ts";
import type { SpanRow } from "../row.ts";
import { textAt } from "../span.ts";
import { append, type Delivery, type DropReason, listAt } from "./activity.ts";
import type { GraphEdge, GraphNode, Group, Shape } from "./shape.ts";

/** The edges of one group that leave one executor. Each of its messages passes through once, in order. */
interface Lane {
  group: Group;
  source: GraphNode;
  edges: GraphEdge[];
  passed: number;
}

type Passage = Pick<Delivery, "row" | "step" | "sendId"> & { lane: Lane; status: string };
type Verdict = Pick<Delivery, "outcome" | "reason">;

const dropped = (reason: DropReason): Verdict => ({ outcome: "dropped", reason });

/** Turns edge spans, of which a group has one per message, into a delivery for each edge. Takes spans in start order. */
export class Router {
  readonly #lanes = new Map<Shape, Map<string | undefined, Lane[]>>();
  readonly #sends = new Map<GraphNode, string[]>();
  readonly #receivers = new Map<string, GraphNode[]>();
  readonly #passages: Passage[] = [];

  constructor(private readonly deliveries: Map<string, Delivery[]>) {}

  noteSend(sender: GraphNode, sendId: string): void {
    append(this.#sends, sender, sendId);
  }

  noteReceipt(receiver: GraphNode, sendIds: string[]): void {
    for (const sendId of sendIds) append(this.#receivers, sendId, receiver);
  }

  noteRouting(shape: Shape, row: SpanRow, stepOf: (sendId?: string) => number): void {
    const status = row.error ? "exception" : row.tags?.["edge_group.delivery_status"];
    const lane = typeof status === "string" ? this.#laneOf(shape, row) : undefined;
    if (!lane) return;
    // .NET's edge spans have no links, but the order of a lane tells which message it was.
    const sendId = row.links?.[0]?.spanId ?? this.#sends.get(lane.source)?.[lane.passed];
    lane.passed++;
    this.#passages.push({ lane, row, sendId, status: String(status), step: stepOf(sendId) });
  }

  /** Comes last, because a target's span, which shows that it took a message, starts after the edge's. */
  settle(): void {
    const buffers = new Map<Group, Delivery[]>();
    for (const passage of this.#passages) {
      const { lane, row, step, sendId } = passage;
      const takers = lane.edges.length > 1 ? this.#takersOf(passage) : undefined;
      for (const edge of lane.edges) {
        const { outcome, reason } = takers ? verdictAmong(edge, passage, takers) : verdictOf(passage.status);
        const delivery: Delivery = { step, outcome, reason, row, sendId, takers };
        append(this.deliveries, edge.key, delivery);
        if (outcome === "buffered") append(buffers, lane.group, delivery);
        if (outcome !== "delivered") continue;
        for (const held of buffers.get(lane.group)?.splice(0) ?? []) held.releasedBy = delivery;
      }
    }
  }

  #takersOf({ row, sendId = "", status, lane }: Passage): Set<string> {
    if (status !== "delivered") return new Set();
    const named = listAt(row, DEVUI.DELIVERED_TO);
    if (named) return new Set(named);
    const own = new Set(lane.edges.map(({ to }) => to));
    return new Set(this.#receivers.get(sendId)?.flatMap((node) => (own.has(node) ? [node.executor.id] : [])));
  }

  #laneOf(shape: Shape, { tags = {} }: SpanRow): Lane | undefined {
    const bySource = this.#lanes.get(shape) ?? lanesOf(shape);
    this.#lanes.set(shape, bySource);
    const lanes = bySource.get(textAt(tags, "message.source_id")) ?? [];
    const named = lanes.find(({ group }) => group.id === tags["edge_group.id"]);
    if (named) return named;

    // .NET names no group. Its `message.target_id` is the edge's own end, and a fan-in may name no source.
    const target = tags["message.target_id"];
    const fitting = lanes.filter(
      ({ group, edges }) =>
        group.type === tags["edge_group.type"] && (!target || edges.some(({ to }) => to.executor.id === target)),
    );
    return fitting.find(({ source, passed }) => passed < (this.#sends.get(source)?.length ?? 0)) ?? fitting[0];
  }
}

/** By source id. All of them are also listed under `undefined`. */
function lanesOf({ groups }: Shape): Map<string | undefined, Lane[]> {
  const lanes = new Map<string | undefined, Lane[]>();
  for (const group of groups) {
    const bySource = new Map<GraphNode, GraphEdge[]>();
    for (const edge of group.edges) append(bySource, edge.from, edge);
    for (const [source, edges] of bySource) {
      const lane = { group, source, edges, passed: 0 };
      append(lanes, source.executor.id, lane);
      append(lanes, undefined, lane);
    }
  }
  return lanes;
}

function verdictOf(status: string): Verdict {
  if (status === "delivered" || status === "buffered") return { outcome: status };
  if (status === "exception") return { outcome: "failed" };
  return dropped(status.includes("target") ? "target" : status.includes("type") ? "type" : "condition");
}

/** What a fan-out's or a switch's one status means for one of its edges. */
function verdictAmong({ to, group }: GraphEdge, { row, status }: Passage, takers: Set<string>): Verdict {
  const { id } = to.executor;
  if (status === "exception") return { outcome: "failed" };
  if (takers.has(id)) return { outcome: "delivered" };
  const addressee = row.tags?.["message.target_id"];
  if (addressee !== undefined && addressee !== id) return dropped("target");
  if (listAt(row, DEVUI.REFUSED_BY)?.includes(id)) return dropped("type");
  if (listAt(row, DEVUI.SELECTED) || status.includes("target")) return dropped("unselected");
  if (status !== "delivered") return dropped("type");
  return dropped(group.type === "SwitchCaseEdgeGroup" && takers.size > 0 ? "unselected" : "unseen");
}
