import type { Vendor } from "../protocol/telemetry.ts";

/** The SDK's own types are not named here, so that an app needs no OpenTelemetry package to compile. */
interface SdkComponent {
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

/** Each option beats the variable that it names. */
export interface ConfigureTelemetryOptions {
  /** Records prompts, replies, arguments, results and error messages. `ENABLE_SENSITIVE_DATA`; default false. */
  enableSensitiveData?: boolean;
  /** The instrumentation scope. Default `agent_framework`. */
  sourceName?: string;
  /** `OTEL_SERVICE_NAME`. */
  serviceName?: string;
  /** `OTLP_ENDPOINT`. */
  otlpEndpoint?: string;
  /** Also sends to these backends, through their own exporters. */
  exportTo?: Vendor[];
  /** Prints all three signals. `ENABLE_CONSOLE_EXPORTERS`; default false. */
  enableConsoleExporters?: boolean;
  /** More exporters, in the SDK's usual wrappers, such as `new BatchSpanProcessor(exporter)`. */
  spanProcessors?: SdkComponent[];
  metricReaders?: SdkComponent[];
  logRecordProcessors?: SdkComponent[];
}

export interface TelemetryHandle {
  /** Sends what is waiting. Call it before a serverless function returns. */
  flush(): Promise<void>;
  /** Sends what is waiting, and stops. Call it before `process.exit()`; a program that just ends need not. */
  shutdown(): Promise<void>;
}
