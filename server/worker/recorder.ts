import { type Context, context, createContextKey, type HrTime, type Span, TraceFlags, trace } from "@opentelemetry/api";
import type { Logger, LoggerProvider } from "@opentelemetry/api-logs";
import {
  AlwaysOnSampler,
  BasicTracerProvider,
  RandomIdGenerator,
  type ReadableSpan,
  type SpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import type { Json } from "../protocol/json.ts";
import type { CaptureOptions, Job } from "../protocol/worker.ts";
import { isStoodIn } from "../runtime/agent/gen-ai.ts";
import { nowMs, toHrTime } from "../runtime/telemetry/clock.ts";
import { type Panel, type PanelLogRecord, withPanel } from "../runtime/telemetry/panel.ts";
import { fromSdkSpan, hrToNanos } from "../telemetry/from-sdk.ts";
import { createResource, SPAN_LIMITS } from "../telemetry/resource.ts";
import type { Measurements } from "../trace/report.ts";
import type { Attributes, LogRecord, Origin } from "../trace/span.ts";
import type { Outbox } from "./outbox.ts";

/** This many spans go at once, so that the server stores them while the run makes more. */
const FULL_BATCH = 40;

const JOB = createContextKey("agent-devui.job");

/** On the span itself, because a WeakMap with every span in it slows the garbage collector down. */
const RUN_ID = Symbol("run id");
type RunSpan = ReadableSpan & { [RUN_ID]?: string };

/** A library may start a span from a fresh context while it runs inside a job. */
const jobOf = (given: Context) => (given.getValue(JOB) ?? context.active().getValue(JOB)) as Job | undefined;

/** The in-memory span processor: it puts span starts, span ends and log records into the outbox, by run. */
export class Recorder implements Panel, SpanProcessor {
  readonly tracerProvider: BasicTracerProvider;
  readonly loggerProvider: LoggerProvider = { getLogger: (name, version) => this.#loggerFor({ name, version }) };
  readonly showsContent: boolean;
  readonly measure: Panel["measure"];

  readonly #resource = createResource();
  readonly #origins = new Map<string, Origin>();
  /** A span that starts and ends between two flushes is sent once. */
  readonly #changed = new Set<RunSpan>();
  #nextSpanId?: string;

  constructor(
    private readonly outbox: Outbox,
    private readonly options: CaptureOptions,
    alsoTo?: SpanProcessor,
  ) {
    this.showsContent = options.showsContent;
    if (options.forwards?.includes("metrics")) this.measure = this.#addMeasurement;
    const random = new RandomIdGenerator();
    this.tracerProvider = new BasicTracerProvider({
      resource: this.#resource,
      sampler: new AlwaysOnSampler(),
      spanLimits: SPAN_LIMITS,
      spanProcessors: alsoTo ? [this, alsoTo] : [this],
      idGenerator: {
        // Every root inside a run joins the run's trace, so a run that pauses still has one.
        generateTraceId: () => jobOf(context.active())?.trace?.traceId ?? random.generateTraceId(),
        generateSpanId: () => this.#nextSpanId ?? random.generateSpanId(),
      },
    });
    outbox.beforeFlush = () => this.#snapshot();
  }

  /** The context in which a job runs, or without one, in which the entity loads. */
  contextFor(job: Job | undefined, base: Context): Context {
    const own = withPanel(base, this).setValue(JOB, job);
    if (!job?.trace?.parentSpanId) return own;
    const { traceId, parentSpanId: spanId } = job.trace;
    return trace.setSpanContext(own, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true });
  }

  continueSpan<T>(spanId: string, start: () => T): T {
    this.#nextSpanId = spanId;
    try {
      return start();
    } finally {
      this.#nextSpanId = undefined;
    }
  }

  onStart(span: RunSpan, parent: Context): void {
    span[RUN_ID] = jobOf(parent)?.runId;
    this.onEnd(span);
    // A tool may block the event loop, and should be seen while it does.
    if (span.attributes["gen_ai.operation.name"] === "execute_tool" && !isStoodIn(span.attributes))
      this.outbox.flush(true);
  }

  onEnd(span: RunSpan): void {
    this.#changed.add(span);
    this.outbox.for(span[RUN_ID]);
    if (span.ended && this.#changed.size >= FULL_BATCH) this.outbox.flush();
  }

  refresh(span: Span): void {
    this.onEnd(span as unknown as ReadableSpan);
  }

  async forceFlush(): Promise<void> {}
  async shutdown(): Promise<void> {}

  #snapshot(): void {
    for (const span of this.#changed) {
      this.outbox.for(span[RUN_ID]).spans.push(fromSdkSpan(span, this.#originOf(span.instrumentationScope)));
    }
    this.#changed.clear();
  }

  #originOf({ name, version }: Origin["scope"]): Origin {
    let origin = this.#origins.get(name);
    if (!origin) {
      origin = { resource: this.#resource.attributes as Attributes, scope: { name, version } };
      this.#origins.set(name, origin);
    }
    return origin;
  }

  #addMeasurement(...[scope, instrument, value, attributes]: Parameters<Required<Panel>["measure"]>): void {
    const origin = this.#originOf(scope);
    const { measurements } = this.outbox.for(jobOf(context.active())?.runId);
    const measurement: Measurements["values"][0] = [value, attributes as Attributes];
    const earlier = measurements.find((group) => group.instrument === instrument && group.origin === origin);
    if (earlier) earlier.values.push(measurement);
    else measurements.push({ origin, instrument, values: [measurement] });
  }

  #loggerFor(scope: Origin["scope"]): Logger {
    return { emit: (record) => this.#addLog(record, this.#originOf(scope)), enabled: () => true };
  }

  #addLog(record: PanelLogRecord, origin: Origin): void {
    const at = record.context ?? context.active();
    const span = trace.getSpan(at);
    const ids = span?.spanContext();
    const job = jobOf(at);
    const log: LogRecord = {
      traceId: ids?.traceId ?? job?.trace?.traceId,
      spanId: ids?.spanId,
      timeNs: hrToNanos(Array.isArray(record.timestamp) ? (record.timestamp as HrTime) : toHrTime(nowMs())),
      severity: record.severityNumber ?? 0,
      eventName: record.eventName,
      body: (record.body ?? null) as Json,
      safeBody: this.options.forwards?.includes("logs") ? record.safeBody : undefined,
      attributes: (record.attributes ?? {}) as Attributes,
      origin,
    };
    const report = this.outbox.for(job?.runId);
    const attributes = (span as Partial<ReadableSpan> | undefined)?.attributes ?? {};
    const isRepeat =
      log.eventName?.startsWith("gen_ai.") &&
      ("gen_ai.input.messages" in attributes || "gen_ai.tool.call.arguments" in attributes);
    if (!isRepeat) report.logs.push(log);
    else if (this.options.forwardsContent) report.repeatedLogs.push(log);
  }
}
