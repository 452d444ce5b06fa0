// Stored runs as plain data, for the terminal and for coding assistants.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { distFile } from "../../catalog/dist.ts";
import { DEBUG_TAGS } from "../../protocol/debug.ts";
import type { HumanRequest, RunInput } from "../../protocol/events.ts";
import type { Failure } from "../../protocol/failure.ts";
import { type Json, toText } from "../../protocol/json.ts";
import type { Run } from "../../protocol/run.ts";
import { applyEvents, emptyRun, pendingRequests } from "../../protocol/run-view.ts";
import type { Usage } from "../../protocol/usage.ts";
import { outputOf } from "../../runs/debug/record.ts";
import { Store } from "../../store/store.ts";
import { contentOf } from "../../trace/content.ts";
import type { Category } from "../../trace/row.ts";
import { buildTree, type SpanNode } from "../../trace/tree.ts";
import { databaseFile } from "../data-dir.ts";

const OUR_CODE = pathToFileURL(distFile("")).href;

export interface SpanLine {
  id: string;
  depth: number;
  name: string;
  category: Category;
  /** Absent while it is open. */
  durationMs?: number;
  usage?: Usage;
  error?: string;
  /** Such as `replayed`, or why a message was not delivered. */
  note?: string;
}

export interface RunReport {
  /** Absent for a trace that another app sent. */
  run?: Run;
  input?: RunInput;
  output?: Json[];
  error?: Failure;
  warnings?: string[];
  waitingFor?: HumanRequest[];
  /** Failed spans with no failed span inside them, which is where errors began. */
  causes: { spanId: string; name: string; message: string; stack?: string }[];
  /** Depth first. */
  spans: SpanLine[];
}

/** SQLite lets this read while a server writes, so it needs no lock. */
export function withStore<T>(dataDir: string, read: (store: Store) => T): T {
  const file = databaseFile(resolve(dataDir));
  if (!existsSync(file)) throw new Error(`There is no ${file}. Run this where DevUI runs, or give its --data-dir.`);
  const store = new Store(file);
  try {
    return read(store);
  } finally {
    store.close();
  }
}

function locate(store: Store, reference: string): { run?: Run; traceId?: string } {
  const isKeyword = reference === "last" || reference === "failed";
  const id = reference.toLowerCase().replace(/^resp_/, "");
  const [run, rival] = store.runs.search(isKeyword ? { failed: reference === "failed", limit: 1 } : { id, limit: 2 });
  if (rival && run.traceId !== id) throw new Error(`Several runs end in "${reference}". Give more of the id.`);
  if (run) return { run, traceId: run.traceId };
  if (!isKeyword && store.traces.rows(id).length > 0) return { traceId: id };
  throw new Error(
    isKeyword
      ? `There is no ${reference} run yet.`
      : `There is no run or trace "${reference}". List the runs to see their ids.`,
  );
}

export function runReport(store: Store, reference: string): RunReport {
  const { run, traceId = "" } = locate(store, reference);
  const { nodes } = buildTree(store.traces.rows(traceId));
  const failed = nodes.filter(({ row, children }) => row.error && !children.some((child) => child.row.error));
  const spans = store.traces.spans(traceId, { spanIds: failed.map(({ row }) => row.id) });
  const spansById = new Map(spans.map((span) => [span.spanId, span]));
  const causes = failed.map(({ row }) => {
    const span = spansById.get(row.id);
    const stack = span?.events.find(({ name }) => name === "exception")?.attributes["exception.stacktrace"];
    return {
      spanId: row.id,
      name: row.name,
      message: span?.status?.message ?? row.error ?? "",
      stack: ownFrames(toText(stack)) || undefined,
    };
  });
  const traced = { causes, spans: nodes.map(lineOf) };
  if (!run) return traced;
  const view = applyEvents(emptyRun(), store.runs.events(run));
  const warnings = view.items.flatMap((item) => (item.kind === "warning" ? item.message : []));
  return {
    run,
    input: view.input,
    output: outputOf(view),
    error: view.error,
    warnings,
    waitingFor: pendingRequests(view),
    ...traced,
  };
}

/** Leaves out the frames of Node and of this package. */
const ownFrames = (stack: string): string =>
  stack
    .split("\n")
    .filter((line) => !line.includes(OUR_CODE) && !/^\s+at .*(node:|\(index \d+\)|<anonymous>\))/.test(line))
    .join("\n");

function lineOf({ row, depth }: SpanNode): SpanLine {
  const { id, name, category, startMs, endMs, usage, error, tags = {} } = row;
  const durationMs = endMs === undefined ? undefined : Math.round((endMs - startMs) * 100) / 100;
  const delivery = tags["edge_group.delivery_status"];
  const note = tags[DEBUG_TAGS.REPLAYED]
    ? "replayed"
    : delivery && delivery !== "delivered"
      ? String(delivery)
      : undefined;
  return { id, depth, name, category, durationMs, usage: category === "model" ? usage : undefined, error, note };
}

export function spanReport(store: Store, reference: string, spanId: string) {
  const detail = store.traces.detail(locate(store, reference).traceId ?? "", spanId.toLowerCase());
  if (!detail) throw new Error(`That run has no span "${spanId}". Show the run to see their ids.`);
  const { name, status, attributes, events } = detail.span;
  const { unreadable, ...content } = contentOf(detail);
  const isInContent = (key: string) =>
    /\.messages$|system_instructions$|\.definitions$|\.call\.(arguments|result)$|^executor\.(in|out)put$/.test(key);
  const rest = Object.entries(attributes).filter(
    ([key]) => !isInContent(key) || unreadable.some((entry) => entry.key === key),
  );
  const logs = detail.logs.map(({ severity, eventName, body }) => ({ severity, eventName, body }));
  return { id: spanId, name, status, ...content, attributes: Object.fromEntries(rest), events, logs };
}
