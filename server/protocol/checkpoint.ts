// A workflow's checkpoints: as they are stored, and as the API shows them.
import type { HumanRequest } from "./events.ts";
import type { Json, JsonObject } from "./json.ts";
import type { SavedCheckpoint } from "./worker.ts";

/** What came just before the checkpoint. */
export type CheckpointReason = "input" | "answers" | "superstep" | "fork";

/** `GET /api/runs/:id/checkpoints` gives `{ checkpoints }`, oldest first. */
export interface CheckpointSummary {
  id: string;
  parentId?: string;
  /** Supersteps done. Its messages are delivered in the next. Answers add a second checkpoint with the same number. */
  superstep: number;
  reason: CheckpointReason;
  /** Unix milliseconds. */
  at: number;
  messageCount: number;
}

export interface QueuedMessage {
  /** An executor's id, or `internal:{id}` for input and answers. */
  sourceId: string;
  targetId?: string;
  data: Json;
  /** Set on an answer. */
  requestId?: string;
  /** Its `message.send` span. */
  spanId?: string;
}

/** `GET /api/runs/:id/checkpoints/:checkpointId`. Values are for display, as from `toJson`. */
export interface CheckpointDetail extends CheckpointSummary {
  state: JsonObject;
  /** What executors keep for themselves, such as an agent's history, by executor id. */
  executorState: Record<string, JsonObject>;
  messages: QueuedMessage[];
  /** Messages that wait at a fan-in, whose target is `targetId`. */
  buffered: QueuedMessage[];
  requests: HumanRequest[];
}

/** `POST /api/runs/:id/fork` gives the new `Run`. */
export interface ForkRun {
  checkpointId: string;
  /** New data for some of the checkpoint's `messages`, by position. */
  edits?: { index: number; data: Json }[];
}

export const CHECKPOINT_VERSION = 1;

export type SpanIds = { traceId: string; spanId: string; traceFlags: number };

/** Every `data` below is encoded; see codec.ts. */
export type SavedMessage = {
  source: string;
  target?: string;
  data: Json;
  span?: SpanIds;
  /** The question that `data` answers. */
  answers?: SavedRequest;
  /** A person changed it, so it is checked before a fork starts. */
  edited?: boolean;
};

export type SavedRequest = {
  /** The executor that gets the answer. For a sub-workflow's question, `request.executorId` is a path below it. */
  executor: string;
  request: HumanRequest;
  data: Json;
  /** The path of the executor whose `answer` is the schema. */
  declaredBy?: string;
  /** Finds a schema given to `ctx.request`, while the process that asked lives. */
  schemaKey?: string;
};

export type SavedSession = { id: string; startMs: number; span?: SpanIds };

/** Executors' own state is keyed `{executor id}/{key}`. */
export type Area = "state" | "executorState" | "buffered" | "requests";

/** Without `set` or `append`, the key is deleted. */
export type Change = { area: Area; key: string; set?: Json; append?: Json[] };

/** The body of a workflow's `SavedCheckpoint`. Optional fields are inherited from its ancestors. */
export type CheckpointBody = {
  version: number;
  reason: CheckpointReason;
  at: number;
  queue: SavedMessage[];
  changes: Change[];
  workflow?: string;
  /** What each step takes and where it leads, by path. */
  signature?: Record<string, string>;
  session?: SavedSession;
};

export const bodyOf = (checkpoint: SavedCheckpoint): CheckpointBody => checkpoint.body as unknown as CheckpointBody;

export const withBody = (checkpoint: Omit<SavedCheckpoint, "body">, body: CheckpointBody): SavedCheckpoint => ({
  ...checkpoint,
  body: body as unknown as Json,
});

/** One body that does what these do in turn. */
export function mergeBodies(chain: readonly SavedCheckpoint[]): CheckpointBody {
  const bodies = chain.map(bodyOf);
  const merged = bodies.reduce<CheckpointBody>((sum, body) => Object.assign(sum, body), { ...bodies[0] });
  return { ...merged, changes: bodies.flatMap(({ changes }) => changes) };
}

/** The child as it must be once its parent is deleted. */
export const absorbParent = (child: SavedCheckpoint, parent: SavedCheckpoint): SavedCheckpoint =>
  withBody({ ...child, parentId: parent.parentId }, mergeBodies([parent, child]));

/** The encoded values that the changes leave in an area. */
export function foldArea<Value = Json>({ changes }: CheckpointBody, area: Area): Map<string, Value> {
  const values = new Map<string, Json>();
  for (const { key, set, append } of changes.filter((change) => change.area === area)) {
    if (append) for (const item of append) (values.get(key) as Json[]).push(item);
    else if (set === undefined) values.delete(key);
    else values.set(key, Array.isArray(set) ? [...set] : set);
  }
  return values as Map<string, Value>;
}
