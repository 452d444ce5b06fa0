import { type Attributes, type Context, createContextKey, type Span, type TracerProvider } from "@opentelemetry/api";
import type { LoggerProvider, LogRecord } from "@opentelemetry/api-logs";
import type { InstrumentDefinition } from "./instruments.ts";

/** `safeBody` is the body without content, on a record that has such a form. Only the panel's logger reads it. */
export type PanelLogRecord = LogRecord & { safeBody?: string };

/**
 * The DevUI's own providers, carried in the context of each run that it starts. The runtime then reports to them and
 * not to the global ones, so content that is captured only for the panel cannot reach anyone else's exporter.
 */
export interface Panel {
  tracerProvider: TracerProvider;
  loggerProvider: LoggerProvider;
  /** Set when the DevUI forwards metrics. Otherwise they go to the global provider, as they hold no content. */
  measure?(
    scope: { name: string; version: string },
    instrument: InstrumentDefinition,
    value: number,
    attributes: Attributes,
  ): void;
  showsContent: boolean;
  /** A span processor hears only of starts and ends. This shows what an open span has gained since. */
  refresh(span: Span): void;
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
