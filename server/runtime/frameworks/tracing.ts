import { setImmediate } from "node:timers/promises";
import {
  type Attributes,
  type Context,
  context,
  createContextKey,
  ProxyTracerProvider,
  type Span,
  type SpanOptions,
  type Tracer,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";
import { safeAttributes } from "../../trace/content-filter.ts";
import type { Attributes as RecordedAttributes } from "../../trace/span.ts";
import { nowMs, toHrTime } from "../telemetry/clock.ts";
import { Operation } from "../telemetry/operation.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";

const TURN = createContextKey("agent-devui.framework-turn");
const NO_TRACER = new ProxyTracerProvider().getTracer("outside");

/** Holds a framework's spans to our rules for one turn: where they go, whether they have content, and that they end. */
export class TurnTracing {
  readonly #open = new Set<Operation>();

  constructor(private readonly telemetry: Telemetry) {}

  get isForPanel(): boolean {
    return this.telemetry.panel !== undefined;
  }

  startSpan(scope: [string, string?], name: string, options: SpanOptions, parent: Context): Span {
    const { panel, capturesContent } = this.telemetry;
    const startMs = nowMs();
    const attributes = capturesContent ? options.attributes : withoutContent(options.attributes);
    // Frameworks time their spans in whole milliseconds, which loses the order of quick steps.
    const timed = { ...options, attributes, startTime: toHrTime(startMs) };
    const span = (panel?.tracerProvider ?? trace).getTracer(...scope).startSpan(name, timed, parent);
    if (!capturesContent) hideContent(span);

    const operation = new Operation(this.telemetry, span, parent, startMs);
    const end = span.end.bind(span);
    span.end = () => this.#open.delete(operation) && end(toHrTime(nowMs()));
    this.#open.add(operation);
    return span;
  }

  /** Frameworks leave spans open when a run fails or is stopped. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = await context.with(this.telemetry.context.setValue(TURN, this), work);
      // Some end their outermost span just after they report the result.
      if (this.#open.size > 0) await setImmediate();
      return result;
    } catch (error) {
      for (const operation of this.#open) operation.fail(error);
      throw error;
    } finally {
      for (const operation of [...this.#open].reverse()) operation.end();
    }
  }
}

const withoutContent = (attributes: Attributes = {}) => safeAttributes(attributes as RecordedAttributes) as Attributes;

/** A framework's own switches miss some content, such as the text of errors. */
function hideContent(span: Span): void {
  const setAttribute = span.setAttribute.bind(span);
  const addEvent = span.addEvent.bind(span);
  const setStatus = span.setStatus.bind(span);
  span.setAttributes = (attributes) => {
    for (const [key, value] of Object.entries(withoutContent(attributes)))
      if (value !== undefined) setAttribute(key, value);
    return span;
  };
  span.setAttribute = (key, value) => span.setAttributes({ [key]: value });
  span.addEvent = (name, attributes) => addEvent(name, withoutContent(attributes as Attributes));
  span.setStatus = ({ code }) => setStatus({ code });
}

/** For instrumentation, which is often set up once for the process. It traces nothing outside a turn. */
export const turnTracerProvider: TracerProvider = {
  getTracer(scope, version) {
    const startSpan: Tracer["startSpan"] = (name, options = {}, parent = context.active()) => {
      const turn = (parent.getValue(TURN) ?? context.active().getValue(TURN)) as TurnTracing | undefined;
      return turn?.startSpan([scope, version], name, options, parent) ?? NO_TRACER.startSpan(name, options, parent);
    };
    function startActiveSpan(name: string, ...rest: unknown[]) {
      const work = rest.pop() as (span: Span) => unknown;
      const [options, parent = context.active()] = rest as [SpanOptions?, Context?];
      const span = startSpan(name, options, parent);
      return context.with(trace.setSpan(parent, span), work, undefined, span);
    }
    return { startSpan, startActiveSpan } as Tracer;
  },
};
