import { type Context, createContextKey, type MeterProvider, type TracerProvider } from "@opentelemetry/api";
import type { LoggerProvider } from "@opentelemetry/api-logs";

/**
 * The DevUI's own providers, carried in the context of each run that it starts. The runtime then reports to them and
 * not to the global ones, so content that is captured only for the panel cannot reach anyone else's exporter.
 */
export interface Panel {
  tracerProvider: TracerProvider;
  loggerProvider: LoggerProvider;
  meterProvider?: MeterProvider;
  showsContent: boolean;
  /** The span that `start` opens gets this id: it continues a span that an earlier process left open. */
  continueSpan<T>(spanId: string, start: () => T): T;
}

const PANEL = createContextKey("agent-devui.panel");
const CONTENT_FORBIDDEN = createContextKey("agent-devui.content-forbidden");

export const withPanel = (context: Context, panel: Panel): Context => context.setValue(PANEL, panel);
export const panelOf = (context: Context) => context.getValue(PANEL) as Panel | undefined;

/** An explicit `enableSensitiveData: false` holds for everything that runs inside. */
export const forbidContent = (context: Context): Context => context.setValue(CONTENT_FORBIDDEN, true);
export const isContentForbidden = (context: Context): boolean => context.getValue(CONTENT_FORBIDDEN) === true;
