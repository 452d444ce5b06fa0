import {
  type Attributes,
  type Context,
  context,
  createNoopMeter,
  type Link,
  type Meter,
  metrics,
  ProxyTracerProvider,
  type SpanKind,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { type Logger, logs } from "@opentelemetry/api-logs";
import { flagOf } from "../../protocol/flags.ts";
import { type InstrumentDefinition, recordOn } from "../../protocol/instrument.ts";
import { VERSION } from "../../protocol/version.ts";
import { nowMs, toHrTime } from "./clock.ts";
import { Operation } from "./operation.ts";
import { forbidContent, isContentForbidden, type Panel, panelOf } from "./panel.ts";

export interface TelemetryOptions {
  /** Records prompts, replies, arguments, results and error messages. `false` also hides them from the DevUI's panel. */
  enableSensitiveData?: boolean;
  /** The instrumentation scope. */
  sourceName?: string;
}

/** What `configureTelemetry()` set for the whole process, shared by every copy of this library. */
// biome-ignore lint/suspicious/noAssignInExpressions: the first copy creates it
export const processDefaults: TelemetryOptions = ((globalThis as Record<symbol, TelemetryOptions>)[
  Symbol.for("agent-devui.telemetry")
] ??= {});

/** Undefined when neither `configureTelemetry()` nor the environment says. */
export const processWantsContent = (): boolean | undefined =>
  processDefaults.enableSensitiveData ?? flagOf(process.env.ENABLE_SENSITIVE_DATA);

export interface SpanOptions {
  parent?: Context;
  kind?: SpanKind;
  attributes?: Attributes;
  links?: Link[];
  startMs?: number;
}

const NO_TRACER = new ProxyTracerProvider().getTracer("disabled");

/** One run's way to the three signals. It decides, once, where they go and whether they hold content. */
export class Telemetry {
  /** The context in which the run started. */
  readonly context: Context;
  readonly panel?: Panel;
  /** Content was asked for, by an option or a variable. */
  readonly isSensitive: boolean;
  /** Content is recorded, if only for the panel. */
  readonly capturesContent: boolean;
  readonly logger?: Logger;
  /** The last error that was put into words for a log record, so that the record can also be told without them. */
  lastDescribed?: { text: string; type: string };
  readonly #scope: { name: string; version: string };
  readonly #tracer: Tracer;
  readonly #meter?: Meter;

  constructor(options: TelemetryOptions = {}, active: Context = context.active()) {
    this.context = options.enableSensitiveData === false ? forbidContent(active) : active;
    this.panel = panelOf(active);
    const isEnabled = this.panel !== undefined || flagOf(process.env.ENABLE_INSTRUMENTATION) !== false;
    const isAllowed = isEnabled && !isContentForbidden(this.context);
    const isAsked = options.enableSensitiveData ?? processWantsContent();
    this.isSensitive = isAllowed && isAsked === true;
    this.capturesContent = isAllowed && (isAsked ?? this.panel?.showsContent) === true;

    const source = options.sourceName ?? processDefaults.sourceName ?? "agent_framework";
    this.#scope = { name: source, version: VERSION };
    this.#tracer = isEnabled ? (this.panel?.tracerProvider ?? trace).getTracer(source, VERSION) : NO_TRACER;
    if (!isEnabled) return;
    this.logger = (this.panel?.loggerProvider ?? logs).getLogger(source, VERSION);
    const meter = metrics.getMeter(source, VERSION);
    if (meter !== createNoopMeter()) this.#meter = meter;
  }

  /** Opens a span. The caller ends it, usually through `run`. */
  start(
    name: string,
    { parent = this.context, startMs = nowMs(), kind, attributes, links }: SpanOptions = {},
  ): Operation {
    const span = this.#tracer.startSpan(name, { kind, attributes, links, startTime: toHrTime(startMs) }, parent);
    return new Operation(this, span, trace.setSpan(parent, span), startMs);
  }

  /** False when nobody would hear of a measurement, so that it need not be made. */
  get takesMetrics(): boolean {
    return this.panel?.measure !== undefined || this.#meter !== undefined;
  }

  measure(instrument: InstrumentDefinition, value: number, attributes: Attributes, at: Context): void {
    if (this.panel?.measure) this.panel.measure(this.#scope, instrument, value, attributes);
    else if (this.#meter) recordOn(this.#meter, instrument, value, attributes, at);
  }
}
