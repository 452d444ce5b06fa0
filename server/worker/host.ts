import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import type { SpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { RunEvent } from "../protocol/events.ts";
import { toFailure } from "../protocol/failure.ts";
import type { CaptureOptions, Job, Objection, Outcome, ToWorker } from "../protocol/worker.ts";
import { abortable } from "../runtime/abort.ts";
import { withAmbient } from "../runtime/agent/ambient.ts";
import { infoOf } from "../runtime/agent/tool.ts";
import { openSources } from "../runtime/agent/tool-source.ts";
import { runCleanup } from "../runtime/cleanup.ts";
import { stopDefaultUpload } from "../runtime/frameworks/openai-agents/upload.ts";
import type { WorkerMessage } from "../trace/report.ts";
import type { Adapter, JobContext } from "./adapters/adapter.ts";
import { adapt } from "./adapters/index.ts";
import { checkToolRun, runTool } from "./adapters/tool-run.ts";
import { type DebugSession, debugSession } from "./debug/session.ts";
import { Outbox } from "./outbox.ts";
import { Recorder } from "./recorder.ts";

/** Runs the jobs of one entity, in a worker process or beside a live object. */
export class Host {
  readonly outbox: Outbox;
  readonly recorder?: Recorder;
  #entity: unknown;
  #adapter?: Adapter;
  readonly #running = new Map<string, AbortController>();
  readonly #sessions = new Map<string, DebugSession>();
  #hasContexts = false;
  #checks: Promise<void> = Promise.resolve();

  constructor(
    private readonly send: (message: WorkerMessage) => void,
    capture?: CaptureOptions,
    alsoTo?: SpanProcessor,
  ) {
    this.outbox = new Outbox(send, (runId) => this.#running.get(runId)?.abort());
    stopDefaultUpload();
    if (!capture) return;
    this.#carryContexts();
    this.recorder = new Recorder(this.outbox, capture, alsoTo);
  }

  async load(getEntity: () => unknown, warnings: string[] = []): Promise<void> {
    try {
      this.#adapter = await this.#within(undefined, async () => {
        this.#entity = await getEntity();
        return adapt(this.#entity);
      });
      this.send({
        type: "loaded",
        info: this.#adapter.info,
        warnings: [...warnings, ...(this.#adapter.warnings ?? [])],
      });
    } catch (error) {
      this.send({ type: "broken", error: toFailure(error) });
    }
  }

  receive(message: Exclude<ToWorker, { type: "load" }>): void {
    switch (message.type) {
      case "check":
        this.#checks = this.#checks.then(async () =>
          this.send({ type: "checked", objection: await this.#check(message.job) }),
        );
        break;
      case "listTools":
        this.#listTools();
        break;
      case "start":
        this.#run(message.job);
        break;
      case "cancel":
        this.#running.get(message.runId)?.abort();
        break;
      case "debug":
        this.#sessions.get(message.runId)?.obey(message.command);
        break;
      case "close":
        this.#close();
        break;
    }
  }

  #within<T>(job: Job | undefined, work: () => T): T {
    const session = job && this.#sessions.get(job.runId);
    if (session) this.#carryContexts();
    const base = session ? withAmbient(ROOT_CONTEXT, session.middleware) : ROOT_CONTEXT;
    return context.with(this.recorder?.contextFor(job, base) ?? base, work);
  }

  /** It slows every promise down, so only tracing and the debugger ask for it. */
  #carryContexts(): void {
    // This leaves in place a context manager that a host app has registered.
    if (!this.#hasContexts) context.setGlobalContextManager(new AsyncLocalStorageContextManager());
    this.#hasContexts = true;
  }

  async #check(job: Job): Promise<Objection | undefined> {
    try {
      await (job.tool ? checkToolRun(this.#adapter as Adapter, job.tool) : this.#adapter?.check?.(job));
      return undefined;
    } catch (error) {
      return { message: toFailure(error).message, field: (error as Objection | undefined)?.field };
    }
  }

  async #listTools(): Promise<void> {
    try {
      this.send({ type: "tools", tools: (await this.#adapter?.listTools?.())?.map(infoOf) });
    } catch (error) {
      this.send({ type: "tools", error: toFailure(error) });
    }
  }

  async #run(job: Job): Promise<void> {
    const { runId } = job;
    const controller = new AbortController();
    const { signal } = controller;
    this.#running.set(runId, controller);
    // Work that outlives its cycle must not write into the next one.
    const isCurrent = () => this.#running.get(runId) === controller;
    const emit = (event: RunEvent) => isCurrent() && this.outbox.addEvent(runId, event);
    if (job.debug)
      this.#sessions.set(
        runId,
        debugSession(job.debug, emit, () => controller.abort()),
      );

    const adapter = this.#adapter as Adapter;
    const run = (context: JobContext) => (job.tool ? runTool(adapter, job.tool, context) : adapter.run(job, context));

    let outcome: Outcome;
    try {
      const status = await abortable(signal, () =>
        this.#within(job, () =>
          run({
            signal,
            emit,
            saveCheckpoint: (checkpoint) => isCurrent() && this.outbox.for(runId).checkpoints.push(checkpoint),
          }),
        ),
      );
      outcome = { status };
    } catch (error) {
      outcome = signal.aborted ? { status: "cancelled" } : { status: "failed", error: toFailure(error) };
    }
    this.#running.delete(runId);
    this.#sessions.delete(runId);
    this.outbox.addOutcome(runId, outcome);
  }

  async #close(): Promise<void> {
    for (const controller of this.#running.values()) controller.abort();
    await Promise.allSettled([...openSources].map((source) => source.close()));
    this.outbox.flush();
    this.send({ type: "cleaning" });
    await runCleanup(this.#entity);
    this.send({ type: "closed" });
  }
}
