// Live entities share a process, and so OpenTelemetry's global provider, with the app that called `serve()`.
// The runtime's spans go to the panel's own provider; this passes spans between the two, with their ids intact.
import { type Context, context, ProxyTracer, type ProxyTracerProvider, trace } from "@opentelemetry/api";
import type { Resource } from "@opentelemetry/resources";
import {
  BasicTracerProvider,
  type ReadableSpan,
  SamplingDecision,
  type Span,
  type SpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { panelOf } from "../runtime/telemetry/panel.ts";
import { processWantsContent } from "../runtime/telemetry/telemetry.ts";
import { fromSdkSpan } from "../telemetry/from-sdk.ts";
import { toSdkSpan } from "../telemetry/to-sdk.ts";
import { spanWithoutContent } from "../trace/content-filter.ts";
import type { Recorder } from "./recorder.ts";

/** The SDK has no public way to add a processor to a provider that exists, nor to export a span with a given id. */
interface SdkProvider {
  _resource: Resource;
  _activeSpanProcessor: SpanProcessor & { _spanProcessors: SpanProcessor[] };
}

const UNKNOWN_PROVIDER =
  "This app's tracer provider is not from OpenTelemetry SDK 2, so it gets no spans of the runs that the DevUI traces. " +
  "Set OTLP_ENDPOINT to forward them.";

const idle = { onStart() {}, forceFlush: async () => {}, shutdown: async () => {} };
const recorderIn = (given: Context) => (panelOf(given) ?? panelOf(context.active())) as Recorder | undefined;
const recorders = new WeakMap<ReadableSpan, Recorder | undefined>();

/** Shows the panel the spans that a run opens through the global provider, such as a tool's own. */
const toPanel: SpanProcessor = {
  ...idle,
  onStart(span: Span, parent: Context) {
    recorders.set(span, recorderIn(parent)).get(span)?.onStart(span, parent);
  },
  onEnd: (span) => recorders.get(span)?.onEnd(span),
};

/** Stands in while the app has no provider. It records only inside runs. */
const standIn = new BasicTracerProvider({
  spanProcessors: [toPanel],
  sampler: {
    shouldSample: (parent) => ({
      decision: recorderIn(parent) ? SamplingDecision.RECORD_AND_SAMPLED : SamplingDecision.NOT_RECORD,
    }),
  },
});

function globalProvider(): Partial<SdkProvider> {
  const provider = trace.getTracerProvider() as ProxyTracerProvider;
  return (provider.getDelegate?.() ?? provider) as Partial<SdkProvider>;
}

let hasWarned = false;

/** Called before each run, since the app may set OpenTelemetry up after it has started the DevUI. */
export function joinHostApp(): void {
  if (trace.getTracer("agent-devui") instanceof ProxyTracer) trace.setGlobalTracerProvider(standIn);
  const processors = globalProvider()._activeSpanProcessor?._spanProcessors;
  if (processors && !processors.includes(toPanel)) processors.push(toPanel);
  if (!processors && !hasWarned) console.warn(UNKNOWN_PROVIDER);
  hasWarned ||= !processors;
}

/** Leaves the place free for a provider of the app's own. */
export function leaveHostApp(): void {
  if (globalProvider() === (standIn as unknown)) trace.disable();
}

/** Gives the runtime's finished spans to the app's processors, without content unless the app asked for it. */
export const toHostApp: SpanProcessor = {
  ...idle,
  onEnd(ended) {
    const { _resource: resource, _activeSpanProcessor: processor } = globalProvider();
    if (!resource || !processor || globalProvider() === (standIn as unknown)) return;
    const { instrumentationScope } = ended;
    const span = fromSdkSpan(ended, { resource: {}, scope: instrumentationScope });
    const keepsContent = processWantsContent();
    processor.onEnd(toSdkSpan(keepsContent ? span : spanWithoutContent(span), { resource, instrumentationScope }));
  },
};
