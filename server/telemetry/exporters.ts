// The official exporters. Each is loaded only when a destination needs it.
import type { ExportResult } from "@opentelemetry/core";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import type { Signal } from "../protocol/telemetry.ts";
import { VERSION } from "../protocol/version.ts";
import { type Destination, type Env, positiveOf } from "./destinations.ts";

/** What came of one request. */
export interface Delivery {
  error?: Error & { code?: number | string; data?: string };
  /** The transport holds the failure to be passing. */
  isRetryable?: boolean;
  retryInMs?: number;
  partialSuccess?: Record<string, string | number | undefined>;
}

export interface Sender {
  /** Takes a list of spans or log records, or one collection of metrics. Never rejects. */
  send(payload: unknown): Promise<Delivery>;
  close(): Promise<void>;
}

interface Exporter {
  export(payload: never, done: (result: ExportResult) => void): void;
  shutdown(): Promise<void>;
}

const GRPC_UNAVAILABLE = 14;

type Loader = () => Promise<new (options: object) => Exporter>;

/** Bundled, a CommonJS package has only a default export. */
const named = async (loading: Promise<object>, name: string) => {
  const module = await loading;
  return Reflect.get(module, name) ?? Reflect.get(Reflect.get(module, "default"), name);
};
const azure = (name: string) => () => named(import("@azure/monitor-opentelemetry-exporter"), name);

const LOADERS: Record<Destination["protocol"], Partial<Record<Signal, Loader>>> = {
  grpc: {
    traces: () => named(import("@opentelemetry/exporter-trace-otlp-grpc"), "OTLPTraceExporter"),
    metrics: () => named(import("@opentelemetry/exporter-metrics-otlp-grpc"), "OTLPMetricExporter"),
    logs: () => named(import("@opentelemetry/exporter-logs-otlp-grpc"), "OTLPLogExporter"),
  },
  "http/protobuf": {
    traces: () => named(import("@opentelemetry/exporter-trace-otlp-proto"), "OTLPTraceExporter"),
    metrics: () => named(import("@opentelemetry/exporter-metrics-otlp-proto"), "OTLPMetricExporter"),
    logs: () => named(import("@opentelemetry/exporter-logs-otlp-proto"), "OTLPLogExporter"),
  },
  "http/json": {
    traces: () => named(import("@opentelemetry/exporter-trace-otlp-http"), "OTLPTraceExporter"),
    metrics: () => named(import("@opentelemetry/exporter-metrics-otlp-http"), "OTLPMetricExporter"),
    logs: () => named(import("@opentelemetry/exporter-logs-otlp-http"), "OTLPLogExporter"),
  },
  zipkin: { traces: () => named(import("@opentelemetry/exporter-zipkin"), "ZipkinExporter") },
  "azure-monitor": {
    traces: azure("AzureMonitorTraceExporter"),
    metrics: azure("AzureMonitorMetricExporter"),
    logs: azure("AzureMonitorLogExporter"),
  },
};

export async function createSender({ signal, protocol, url }: Destination, env: Env): Promise<Sender> {
  const Exporter = await (LOADERS[protocol][signal] as Loader)().catch((error) => {
    const missing = error.code === "ERR_MODULE_NOT_FOUND" && /package '(.+?)'/.exec(error.message)?.[1];
    throw missing ? new Error(`Exporting to ${protocol} needs a package. Run: npm install ${missing}`) : error;
  });
  const settings: Env = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => /^(OTEL|APPLICATIONINSIGHTS)_/.test(name))),
    // Azure's exporter would report on itself to Microsoft, and ask the cloud's metadata service where it runs.
    APPLICATION_INSIGHTS_NO_STATSBEAT: "true",
  };
  const timeoutMs =
    positiveOf(env, `OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_TIMEOUT`) ??
    positiveOf(env, "OTEL_EXPORTER_OTLP_TIMEOUT") ??
    10_000;

  let delivery: Delivery = {};
  let connections = 0;
  function connect(): Exporter {
    // gRPC shares a connection between clients with equal options, and with it a back-off that grows to two minutes.
    const userAgent = `agent-devui/${VERSION}${connections++ > 0 ? ` (connection ${connections})` : ""}`;
    const fresh = withEnv(settings, () => new Exporter({ url: url.href, userAgent, disableOfflineStorage: true }));
    (protocol === "azure-monitor" ? observeRetries : observeReplies)(fresh, (seen) => Object.assign(delivery, seen));
    return fresh;
  }
  let exporter = connect();
  return {
    close: () => exporter.shutdown(),
    send: (payload) =>
      new Promise<Delivery>((resolve) => {
        delivery = {};
        // Not every exporter has a timeout of its own.
        const timer = setTimeout(
          () => resolve({ error: new Error("Timed out"), isRetryable: true }),
          timeoutMs + 1000,
        ).unref();
        const done = ({ code, error }: ExportResult) => {
          clearTimeout(timer);
          if (protocol === "grpc" && (error as Delivery["error"])?.code === GRPC_UNAVAILABLE) {
            exporter.shutdown().catch(() => {});
            exporter = connect();
          }
          resolve(code ? { ...delivery, error: error ?? new Error("The backend refused the request") } : delivery);
        };
        const items = protocol === "zipkin" ? (payload as ReadableSpan[]).map(startingOnMicrosecond) : payload;
        withEnv(settings, () => exporter.export(items as never, done));
      }).catch((error) => ({ error })),
  };
}

/** Zipkin's API refuses a whole batch for one fractional timestamp, and its exporter rounds all but a span's start. */
function startingOnMicrosecond(span: ReadableSpan): ReadableSpan {
  const [seconds, nanos] = span.startTime;
  return Object.create(span, { startTime: { value: [seconds, nanos - (nanos % 1000)] } });
}

/** Exporters read `process.env`, which a `.env` file must not change for the rest of the program. */
function withEnv<T>(settings: Env, work: () => T): T {
  const added = Object.keys(settings).filter((name) => !process.env[name]);
  for (const name of added) process.env[name] = settings[name];
  try {
    return work();
  } finally {
    for (const name of added) delete process.env[name];
  }
}

type AzureSender = { persister?: { push(): Promise<boolean> } };

/** Azure's exporter puts on disk what it would send again. With that switched off, it drops it and reports success. */
function observeRetries(exporter: Exporter, onReply: (seen: Delivery) => void): void {
  const { sender, _sender } = exporter as { sender?: AzureSender; _sender?: AzureSender };
  const persister = (sender ?? _sender)?.persister;
  if (!persister) return;
  persister.push = async () => {
    onReply({ isRetryable: true, error: new Error("The backend is overloaded or unavailable") });
    return true;
  };
}

interface Transport {
  send(data: Uint8Array, timeoutMs: number): Promise<{ status: string; retryInMillis?: number }>;
  shutdown(): void;
  _transport?: Transport;
}

/**
 * An OTLP exporter tells only its diagnostic log of partial successes and of retries, and retries over HTTP alone.
 * This reaches inside the bundled version, so that the queue sees each reply and retries every protocol alike.
 */
function observeReplies(exporter: Exporter, onReply: (seen: Delivery) => void): void {
  const { _delegate: delegate } = exporter as { _delegate?: { _transport: Transport; _responseHandler: object } };
  if (!delegate) return;
  const transport = delegate._transport._transport ?? delegate._transport;
  delegate._responseHandler = {
    handleResponse: (reply?: Delivery) => onReply({ partialSuccess: reply?.partialSuccess }),
  };
  delegate._transport = {
    shutdown: () => transport.shutdown(),
    async send(data, timeoutMs) {
      const reply = await transport.send(data, timeoutMs);
      onReply({ isRetryable: reply.status === "retryable", retryInMs: reply.retryInMillis });
      return reply;
    },
  };
}
