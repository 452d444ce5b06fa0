import { applyDebugEvent, type DebugView } from "./debug.ts";
import type { HumanRequest, RunEvent, RunInput, RunStatus, Source } from "./events.ts";
import type { Failure } from "./failure.ts";
import type { Json } from "./json.ts";
import type { FilePart, Message, ProviderData, ToolCall, ToolResult } from "./message.ts";
import { addUsage, type Usage } from "./usage.ts";

export type Item = Source &
  (
    | { kind: "text" | "reasoning"; partId: string; text: string; providerData?: ProviderData }
    | { kind: "file"; file: FilePart }
    | { kind: "tool"; call: ToolCall; result?: ToolResult /** Calls of one model reply share it. */; batch: number }
    | /** Pending while `answer` is undefined. */ { kind: "request"; request: HumanRequest; answer?: Json }
    | { kind: "step"; superstep: number; status: "running" | "completed" | "failed" | "stopped"; error?: Failure }
    | { kind: "output"; data: Json; intermediate: boolean }
    | { kind: "warning"; message: string }
    | /** A custom event, or one that this version does not know. */ { kind: "raw"; event: Json }
  );

export type ItemOf<Kind extends Item["kind"]> = Item & { kind: Kind };

/** A run as people see it: the fold of its log. */
export interface RunView {
  /** How many events are folded in. */
  seq: number;
  status: RunStatus;
  input?: RunInput;
  items: Item[];
  /** Where the current cycle's items begin. */
  cycleStart: number;
  superstep: number;
  usage: Usage;
  /** A workflow has an output that is among the text items, and so has no item of its own. */
  hasStreamedOutput?: boolean;
  error?: Failure;
  startedAt?: number;
  haltedAt?: number;
  /** The time between each pause and its answer. */
  waitedMs: number;
  debug?: DebugView;
}

export const emptyRun = (): RunView => ({
  seq: 0,
  status: "running",
  items: [],
  cycleStart: 0,
  superstep: 0,
  usage: {},
  waitedMs: 0,
});

/** The one reducer. Items that did not change keep their identity. */
export function applyEvents(previous: RunView, events: readonly RunEvent[]): RunView {
  const view = { ...previous, seq: previous.seq + events.length, items: [...previous.items] };
  for (const event of events) apply(view, event);
  return view;
}

export function pendingRequests(view: RunView): HumanRequest[] {
  if (view.status !== "running" && view.status !== "paused") return [];
  return view.items.flatMap((item) => (item.kind === "request" && item.answer === undefined ? [item.request] : []));
}

/** Patches the newest matching item. False when there is none. */
function update<Kind extends Item["kind"]>(
  { items }: RunView,
  kind: Kind,
  matches: (item: ItemOf<Kind>) => boolean,
  patch: (item: ItemOf<Kind>) => Partial<ItemOf<Kind>>,
): boolean {
  const index = items.findLastIndex((item) => item.kind === kind && matches(item as ItemOf<Kind>));
  if (index >= 0) items[index] = Object.assign({}, items[index], patch(items[index] as ItemOf<Kind>));
  return index >= 0;
}

function apply(view: RunView, event: RunEvent): void {
  const { author, executorId } = event as Source;
  const add = (item: Item) => view.items.push(Object.assign({ author, executorId }, item));
  const isOwn = (item: Item) => item.executorId === executorId;

  switch (event.type) {
    case "run_started":
      view.input = event.input;
      view.startedAt = event.at;
      break;
    case "run_forked":
      view.items = [...event.earlier];
      view.cycleStart = view.items.length;
      break;
    case "run_resumed":
      view.status = "running";
      view.waitedMs += event.at - (view.haltedAt ?? event.at);
      view.haltedAt = undefined;
      view.cycleStart = view.items.length;
      for (const [id, answer] of Object.entries(event.answers)) {
        update(
          view,
          "request",
          (item) => item.request.id === id,
          () => ({ answer }),
        );
      }
      break;
    case "run_halted":
      // A paused run that is stopped has waited until now.
      view.waitedMs += event.at - (view.haltedAt ?? event.at);
      view.status = event.status;
      view.error = event.error;
      view.haltedAt = event.at;
      if (view.debug) view.debug = { ...view.debug, stops: [] };
      for (let index = view.cycleStart; index < view.items.length; index++) {
        const item = view.items[index];
        if (item.kind === "step" && item.status === "running") view.items[index] = { ...item, status: "stopped" };
      }
      break;
    case "text_delta":
    case "reasoning_delta": {
      const { partId, text, providerData } = event;
      const kind = event.type === "text_delta" ? "text" : "reasoning";
      const extended = update(
        view,
        kind,
        (item) => item.partId === partId,
        (item) => ({
          text: item.text + text,
          providerData: providerData ?? item.providerData,
        }),
      );
      if (!extended) add({ kind, partId, text, providerData });
      break;
    }
    case "file":
      add({ kind: "file", file: withoutSource(event) });
      break;
    case "tool_call": {
      const last = view.items.findLast((item): item is ItemOf<"tool"> => item.kind === "tool" && isOwn(item));
      add({ kind: "tool", call: withoutSource(event), batch: last && !last.result ? last.batch : view.items.length });
      break;
    }
    case "tool_result": {
      const isWaiting = (item: ItemOf<"tool">) => isOwn(item) && item.call.id === event.id && !item.result;
      update(view, "tool", isWaiting, () => ({ result: withoutSource(event) }));
      break;
    }
    case "usage":
      view.usage = addUsage(view.usage, event.usage);
      break;
    case "request": {
      // A resumed run announces again what is still pending.
      const isRepeat = view.items.some(
        (item) => item.kind === "request" && item.answer === undefined && item.request.id === event.request.id,
      );
      if (!isRepeat) add({ kind: "request", request: event.request });
      break;
    }
    case "reply_replaced":
      replaceReply(view, { author, executorId }, event.messages);
      break;
    case "warning":
      add({ kind: "warning", message: event.message });
      break;
    case "superstep_started":
      view.superstep = event.superstep;
      break;
    case "superstep_completed":
      break;
    case "executor_invoked":
      add({ kind: "step", superstep: view.superstep, status: "running" });
      break;
    case "executor_completed":
      update(view, "step", isOwn, () => ({ status: "completed" as const }));
      break;
    case "executor_failed":
      update(view, "step", isOwn, () => ({ status: "failed" as const, error: event.error }));
      break;
    case "output_streamed":
      view.hasStreamedOutput = true;
      break;
    case "output":
    case "intermediate":
      add({ kind: "output", data: event.data, intermediate: event.type === "intermediate" });
      break;
    case "replay_started":
    case "call_matched":
    case "call_differs":
    case "answers_reused":
    case "approval_spent":
    case "call_stopped":
    case "call_released":
      view.debug = applyDebugEvent(view.debug, event);
      break;
    default:
      add({ kind: "raw", event: event as Json });
  }
}

function withoutSource<Event extends Source>({ author, executorId, ...part }: Event): Omit<Event, keyof Source> {
  return part;
}

function replaceReply(view: RunView, source: Source, messages: Message[]): void {
  const isOwn = (item: Item) => item.executorId === source.executorId;
  const from = Math.max(
    view.cycleStart,
    view.items.findLastIndex((item) => item.kind === "step" && isOwn(item)),
  );
  const isReply = (item: Item) => isOwn(item) && ["text", "reasoning", "file", "tool"].includes(item.kind);
  view.items = view.items.filter((item, index) => index < from || !isReply(item));
  for (const event of eventsOf(messages, `replaced-${view.seq}-${view.items.length}`))
    apply(view, { ...source, ...event });
}

/** The events that would have streamed these messages. */
export function eventsOf(messages: readonly Message[], idPrefix: string) {
  return messages
    .flatMap((message) => message.parts)
    .map((part, index) =>
      part.type === "text" || part.type === "reasoning"
        ? { ...part, type: `${part.type}_delta` as const, partId: `${idPrefix}-${index}` }
        : part,
    );
}
