// The SDK for an app that runs without the DevUI. This is an entry point of its own, loaded by `configureTelemetry()`.
import { context, metrics, propagation, TraceFlags, trace } from "@opentelemetry/api";
import { logs } from "@opentelemetry/api-logs";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from "@opentelemetry/core";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  ConsoleLogRecordExporter,
  LoggerProvider,
  type LogRecordProcessor,
  SimpleLogRecordProcessor,
} from "@opentelemetry/sdk-logs";
import {
  ConsoleMetricExporter,
  MeterProvider,
  type MetricReader,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import {
  BasicTracerProvider,
  ConsoleSpanExporter,
  SimpleSpanProcessor,
  type SpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { flagOf } from "../protocol/flags.ts";
import { destinationsOf, textOf } from "./destinations.ts";
import type { ConfigureTelemetryOptions, TelemetryHandle } from "./options.ts";
import { Pipeline } from "./pipeline.ts";
import { createResource, SPAN_LIMITS } from "./resource.ts";

const METRIC_INTERVAL_MS = 60_000;

/** The pipeline is flushed and closed as a whole, not through each provider. */
const PASSIVE = { forceFlush: async () => {}, shutdown: async () => {} };

function createPipeline({ otlpEndpoint = process.env.OTLP_ENDPOINT, exportTo }: ConfigureTelemetryOptions): Pipeline {
  const env = { ...process.env, OTLP_ENDPOINT: otlpEndpoint };
  const editorPort = textOf(env, "VS_CODE_EXTENSION_PORT");
  const editor = editorPort && { OTLP_ENDPOINT: `localhost:${editorPort}`, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  const destinations = [...destinationsOf(env, exportTo), ...destinationsOf(editor || {})];
  return new Pipeline(destinations, env, { onTrouble: (text) => console.warn(`agent-devui: ${text}`) });
}

export function configure(options: ConfigureTelemetryOptions): TelemetryHandle {
  if (flagOf(process.env.OTEL_SDK_DISABLED)) return { flush: PASSIVE.forceFlush, shutdown: PASSIVE.shutdown };
  const pipeline = createPipeline(options);
  const spanProcessors = [...(options.spanProcessors ?? [])] as SpanProcessor[];
  const processors = [...(options.logRecordProcessors ?? [])] as LogRecordProcessor[];
  const readers = [
    ...(options.metricReaders ?? []),
    ...pipeline.createMetricReaders(METRIC_INTERVAL_MS),
  ] as MetricReader[];
  if (pipeline.takes("traces")) {
    const onEnd: SpanProcessor["onEnd"] = (span) =>
      span.spanContext().traceFlags & TraceFlags.SAMPLED && pipeline.addSpan(span);
    spanProcessors.push({ ...PASSIVE, onStart() {}, onEnd });
  }
  if (pipeline.takes("logs")) processors.push({ ...PASSIVE, onEmit: (log) => pipeline.addLog(log) });
  if (options.enableConsoleExporters ?? flagOf(process.env.ENABLE_CONSOLE_EXPORTERS)) {
    spanProcessors.push(new SimpleSpanProcessor(new ConsoleSpanExporter()));
    processors.push(new SimpleLogRecordProcessor({ exporter: new ConsoleLogRecordExporter() }));
    readers.push(new PeriodicExportingMetricReader({ exporter: new ConsoleMetricExporter() }));
  }

  const named = options.serviceName ? resourceFromAttributes({ "service.name": options.serviceName }) : null;
  const resource = createResource().merge(named);
  const tracers = new BasicTracerProvider({ resource, spanLimits: SPAN_LIMITS, spanProcessors });
  const meters = new MeterProvider({ resource, readers });
  const loggers = new LoggerProvider({ resource, processors });

  // The API keeps whatever was registered first: the app's own set-up, or the DevUI's.
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
  propagation.setGlobalPropagator(new CompositePropagator({ propagators }));
  if (spanProcessors.length > 0) trace.setGlobalTracerProvider(tracers);
  if (readers.length > 0) metrics.setGlobalMeterProvider(meters);
  if (processors.length > 0) logs.setGlobalLoggerProvider(loggers);

  const providers = [tracers, meters, loggers];
  let stopping: Promise<void> | undefined;
  const shutdown = () => {
    stopping ??= Promise.allSettled(providers.map((provider) => provider.shutdown())).then(() => pipeline.close());
    return stopping;
  };
  const flush = async () => {
    if (stopping) return stopping;
    await Promise.allSettled(providers.map((provider) => provider.forceFlush()));
    await pipeline.flush();
  };
  process.once("beforeExit", flush);
  return { flush, shutdown };
}
