// The worker process. It starts as a warm spare, then loads one entity and runs its jobs.
import { pathToFileURL } from "node:url";
import { DiagLogLevel, diag, trace } from "@opentelemetry/api";
import { toFailure } from "../protocol/failure.ts";
import type { ToWorker } from "../protocol/worker.ts";
import { loadedEntity } from "../runtime/entity.ts";
import type { WorkerMessage } from "../trace/report.ts";
import { captureConsole } from "./console.ts";
import { guardFetch } from "./debug/model-guard.ts";
import { Host } from "./host.ts";
import { exitWithChildren, startWatchdog } from "./watchdog.ts";
// Almost every entity imports these, so a spare loads them while it waits.
import "../runtime/index.ts";
import "./zod.ts";

const PROVIDER_CLASH =
  "This entity registers its own tracer provider. Under --tracing the DevUI's provider stays in charge, so the " +
  "entity's exporters get none of these spans. Set OTLP_ENDPOINT to forward them.";

let host: Host | undefined;

// The channel is ours. Libraries that find `process.send` take it for a process manager's, and write to it.
const post = process.send?.bind(process);
process.send = undefined;

function send(message: WorkerMessage): void {
  const isLast = message.type === "broken" || message.type === "closed";
  post?.(message, undefined, undefined, (error) => (error ? exitWithChildren() : isLast && process.exit()));
}

/** LangGraph's own tools look for this name. */
const graphIn = (exported?: { graph?: { lg_is_pregel?: boolean } }) =>
  exported?.graph?.lg_is_pregel ? exported.graph : undefined;

async function importEntity(file: string): Promise<unknown> {
  process.setSourceMapsEnabled(true);
  const exported = await import(pathToFileURL(file).href);
  // A CommonJS file's exports arrive as the default.
  const entity = [exported, exported.default]
    .map((from) => from?.agent ?? from?.workflow ?? graphIn(from))
    .find(Boolean);
  if (entity || "default" in exported) return entity ?? exported.default?.default ?? exported.default;
  const found = Object.keys(exported).join(", ") || "nothing";
  throw new TypeError(`The file exports ${found}. Export the entity as "agent", as "workflow" or as the default.`);
}

function load({ file, source, env, capture, inspectPort }: Extract<ToWorker, { type: "load" }>): void {
  Object.assign(process.env, env);
  loadedEntity.file = source;
  if (inspectPort) import("./inspect.ts").then(({ openInspector }) => openInspector(inspectPort));
  host = new Host(send, capture);
  startWatchdog(host.outbox);
  const warnings: string[] = [];
  if (host.recorder) {
    trace.setGlobalTracerProvider(host.recorder.tracerProvider);
    captureConsole(host.recorder);
    guardFetch();
    // The API reports a second registration nowhere else.
    const error = (text: string) =>
      /registration of (API: trace|version .* for trace)/i.test(text) && warnings.push(PROVIDER_CLASH);
    const ignore = () => {};
    diag.setLogger({ error, warn: ignore, info: ignore, debug: ignore, verbose: ignore }, DiagLogLevel.ERROR);
  }
  host.load(() => importEntity(file), warnings);
}

process.on("message", (message: ToWorker) => (message.type === "load" ? load(message) : host?.receive(message)));
process.on("disconnect", exitWithChildren);
// On Windows, Ctrl+C reaches every process of the console. The server decides how runs end.
process.on("SIGINT", () => {});
// These are the server's, whose reader may have left.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// What led up to a `process.exit()` is what its author will want to see.
process.on("exit", () => host?.outbox.flush());
process.on("uncaughtException", (error) => {
  // As under plain Node, code that handles these itself goes on.
  if (process.listenerCount("uncaughtException") > 1) return;
  console.error(error);
  host?.outbox.flush();
  send({ type: "broken", error: toFailure(error) });
});
// Node would describe a reason that is no Error as "#<Object>".
process.on("unhandledRejection", (reason) => {
  if (process.listenerCount("unhandledRejection") === 1) throw reason;
});
