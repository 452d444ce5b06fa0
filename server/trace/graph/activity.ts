// What happened in one execution of a workflow. A `step` is always a superstep of the outermost workflow.
import type { Failure } from "../../protocol/failure.ts";
import type { Json } from "../../protocol/json.ts";
import type { SpanRow } from "../row.ts";

/** One call of an executor's handler. */
export interface Visit {
  step: number;
  status: "running" | "completed" | "failed" | "stopped";
  /** It asked a person something. */
  hasAsked?: boolean;
  /** Its `executor.process` span. */
  row?: SpanRow;
  /** The rest is known from a run's events only. */
  input?: Json;
  /** What it sent, then what it output. */
  produced?: Json;
  text?: string;
  error?: Failure;
}

export type Outcome = "delivered" | "buffered" | "dropped" | "failed";

/** Why an edge dropped a message. `unseen`: its group delivered it, but no span shows this target taking it. */
export type DropReason = "target" | "type" | "condition" | "unselected" | "unseen";

/** One message offered to one edge. */
export interface Delivery {
  step: number;
  outcome: Outcome;
  reason?: DropReason;
  /** Its `edge_group.process` span, which the edges of a group share. */
  row: SpanRow;
  /** Its `message.send` span. */
  sendId?: string;
  /** The executors that took the message, where the group has several targets. */
  takers?: ReadonlySet<string>;
  /** The delivery that completed the fan-in at which this one was buffered. */
  releasedBy?: Delivery;
}

/** Lists are in order of time. */
export interface Activity {
  /** By node path. */
  visits: Map<string, Visit[]>;
  /** By edge key. */
  deliveries: Map<string, Delivery[]>;
  lastStep: number;
}

export const noActivity = (): Activity => ({ visits: new Map(), deliveries: new Map(), lastStep: 0 });

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export const durationOf = ({ row }: Visit): number | undefined =>
  row?.endMs === undefined ? undefined : row.endMs - row.startMs;

/** A tag that holds a list of names. */
export function listAt({ tags }: SpanRow, key: string): string[] | undefined {
  const value = tags?.[key];
  return Array.isArray(value) ? value.map(String) : undefined;
}
