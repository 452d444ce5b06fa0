// Reads and edits a workflow's checkpoints as data. No user code runs here.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  bodyOf,
  CHECKPOINT_VERSION,
  type CheckpointDetail,
  type CheckpointSummary,
  type ForkRun,
  foldArea,
  mergeBodies,
  type QueuedMessage,
  type SavedMessage,
  type SavedRequest,
  withBody,
} from "../protocol/checkpoint.ts";
import { decode, encode } from "../protocol/codec.ts";
import type { RunInput } from "../protocol/events.ts";
import { Refusal } from "../protocol/failure.ts";
import { isObject, type Json, type JsonObject, toJson, toText } from "../protocol/json.ts";
import { type Message, textMessage } from "../protocol/message.ts";
import type { SavedCheckpoint } from "../protocol/worker.ts";
import { PATH_SEPARATOR } from "../protocol/workflow.ts";
import { chainTo } from "./checkpoints.ts";

/** Agents save checkpoints too, of a form of their own. */
export const isOfWorkflow = ({ body }: SavedCheckpoint): boolean =>
  isObject(body) && body.version === CHECKPOINT_VERSION && Array.isArray(body.queue);

export function requireChain(checkpoints: SavedCheckpoint[], id: string): SavedCheckpoint[] {
  const chain = chainTo(checkpoints.filter(isOfWorkflow), id);
  if (chain.length > 0) return chain;
  throw new Refusal(404, "checkpoint_not_found", `The run has no checkpoint "${id}".`, "checkpointId");
}

export function summaryOf(checkpoint: SavedCheckpoint): CheckpointSummary {
  const { id, parentId, superstep } = checkpoint;
  const { reason, at, queue } = bodyOf(checkpoint);
  return { id, parentId, superstep, reason, at, messageCount: queue.length };
}

const display = (data: Json): Json => toJson(decode(data));

const toQueued = ({ source, target, data, answers, span }: SavedMessage): QueuedMessage => ({
  sourceId: source,
  targetId: target,
  data: display(data),
  requestId: answers?.request.id,
  spanId: span?.spanId,
});

export function detailOf(chain: SavedCheckpoint[]): CheckpointDetail {
  const body = mergeBodies(chain);
  const byExecutor = new Map<string, JsonObject>();
  for (const [key, value] of foldArea(body, "executorState")) {
    const [id, ...name] = key.split(PATH_SEPARATOR);
    byExecutor.set(id, { ...byExecutor.get(id), [name.join(PATH_SEPARATOR)]: display(value) });
  }
  return {
    ...summaryOf(chain[chain.length - 1]),
    state: Object.fromEntries([...foldArea(body, "state")].map(([key, value]) => [key, display(value)])),
    executorState: Object.fromEntries(byExecutor),
    messages: body.queue.map(toQueued),
    buffered: [...foldArea<SavedMessage>(body, "buffered").values()].map(toQueued),
    requests: [...foldArea<SavedRequest>(body, "requests").values()].map(({ request }) => request),
  };
}

/** A checkpoint that needs no ancestors, and that starts a session of its own. */
export function forkOf(chain: SavedCheckpoint[], edits: ForkRun["edits"] = []): SavedCheckpoint {
  const { session, ...body } = mergeBodies(chain);
  const queue = [...body.queue];
  for (const { index, data } of edits) {
    const message = queue[index];
    if (!message) {
      throw new Refusal(
        400,
        "invalid_edit",
        `The checkpoint has no message ${index}; it has ${queue.length}.`,
        "edits",
      );
    }
    queue[index] = { ...message, data: encode(applyEdit(decode(message.data), data)), edited: true };
  }
  const { superstep } = chain[chain.length - 1];
  return withBody({ id: randomUUID(), superstep }, { ...body, queue, reason: "fork", at: Date.now() });
}

/** The original's input, unless that is the message which was edited. */
export function inputOfFork(input: RunInput, root: SavedCheckpoint): RunInput {
  const [first] = bodyOf(root).queue;
  if (root.superstep > 0 || !first?.edited) return input;
  const value = display(first.data);
  if (input.kind === "value") return { kind: "value", value };
  const last = Array.isArray(value) ? value.at(-1) : value;
  const isMessage = isObject(last) && Array.isArray(last.parts);
  return { kind: "messages", messages: [isMessage ? (last as unknown as Message) : textMessage("user", toText(last))] };
}

/** A person edits a message as it is displayed. What JSON could not show keeps its type. */
function applyEdit(original: unknown, edited: Json): unknown {
  if (original !== undefined && isDeepStrictEqual(toJson(original), edited)) return original;
  if (original instanceof Date && typeof edited === "string" && !Number.isNaN(Date.parse(edited)))
    return new Date(edited);
  const digits = typeof original === "bigint" && /^(?:\[BigInt )?(-?\d+)\]?$/.exec(String(edited))?.[1];
  if (digits) return BigInt(digits);
  if (Array.isArray(edited)) {
    const isList = Array.isArray(original) || original instanceof Set || original instanceof Map;
    const before: unknown[] = isList ? [...original] : [];
    const items = edited.map((item, index) => applyEdit(before[index], item));
    if (original instanceof Map && items.every(Array.isArray)) return new Map(items as [unknown, unknown][]);
    return original instanceof Set ? new Set(items) : items;
  }
  if (!isObject(edited) || !isObject(original)) return edited;
  return Object.fromEntries(Object.entries(edited).map(([key, item]) => [key, applyEdit(original[key], item)]));
}
