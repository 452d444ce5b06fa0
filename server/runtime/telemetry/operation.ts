import { type Attributes, type Context, context, type Span, SpanStatusCode } from "@opentelemetry/api";
import { type LogRecord, SeverityNumber } from "@opentelemetry/api-logs";
import { causeChain, explain, type Failure, framesOf, toFailure } from "../../protocol/failure.ts";
import { isCancellation } from "../abort.ts";
import { nowMs, toHrTime } from "./clock.ts";
import type { PanelLogRecord } from "./panel.ts";
import type { Telemetry } from "./telemetry.ts";

type Level = "DEBUG" | "INFO" | "WARN" | "ERROR";

/** An open span, with the rules that every span of ours keeps: content only where allowed, errors in one form. */
export class Operation {
  /** Set once the operation has failed. */
  errorType?: string;
  #hasEnded = false;

  constructor(
    readonly telemetry: Telemetry,
    readonly span: Span,
    /** The context in which this span is the active one. */
    readonly context: Context,
    readonly startMs: number,
  ) {}

  get capturesContent(): boolean {
    return this.telemetry.capturesContent && this.span.isRecording();
  }

  get elapsedSeconds(): number {
    return (nowMs() - this.startMs) / 1000;
  }

  /** Sets a sensitive attribute. The value is computed only if it is recorded. */
  setContent(key: string, value: () => string | undefined): void {
    const text = this.capturesContent ? value() : undefined;
    if (text !== undefined) this.span.setAttribute(key, text);
  }

  addEvent(name: string, attributes?: Attributes): void {
    this.span.addEvent(name, attributes, toHrTime(nowMs()));
    this.refresh();
  }

  /** Shows the panel the span as it is now, without waiting for its end. */
  refresh(): void {
    if (this.span.isRecording()) this.telemetry.panel?.refresh(this.span);
  }

  /**
   * A record with an `eventName` is content, and needs `telemetry.capturesContent`. Any other is in our own words,
   * except that a warning or an error may hold what `describe` has just returned.
   */
  log(level: Level, body: LogRecord["body"], extra?: LogRecord): void {
    const { logger, lastDescribed } = this.telemetry;
    const words = typeof body === "string" && !extra?.eventName ? body : undefined;
    const mayQuote = lastDescribed?.text && SeverityNumber[level] >= SeverityNumber.WARN;
    const record: PanelLogRecord = {
      safeBody: mayQuote ? words?.split(lastDescribed.text).join(lastDescribed.type) : words,
      severityNumber: SeverityNumber[level],
      severityText: level,
      body,
      timestamp: toHrTime(nowMs()),
      context: this.context,
    };
    logger?.emit(extra ? Object.assign(record, extra) : record);
  }

  /** The error's text where content is recorded, else its type. */
  describe(failure: Failure): string {
    const text = this.telemetry.capturesContent ? explain(failure) : failure.type;
    this.telemetry.lastDescribed = { text, type: failure.type };
    return text;
  }

  /** Marks the span as failed. Being cancelled is not a failure. */
  fail(error: unknown): void {
    if (this.#hasEnded || this.errorType) return;
    if (isCancellation(error)) return void this.span.setAttribute("devui.cancelled", true);
    const failure = toFailure(error);
    const { capturesContent } = this.telemetry;
    this.errorType = failure.type;
    this.span.setAttribute("error.type", failure.type);
    this.span.setStatus({ code: SpanStatusCode.ERROR, message: this.describe(failure) });
    this.addEvent("exception", {
      "exception.type": failure.type,
      ...(capturesContent && { "exception.message": failure.message }),
      "exception.stacktrace": stackOf(failure, capturesContent),
    });
  }

  end(): void {
    if (!this.#hasEnded) this.span.end(toHrTime(nowMs()));
    this.#hasEnded = true;
  }

  /** Does the work with this span active, then ends it. `beforeEnd` runs after a failure too, and is told of it. */
  async run<T>(work: () => T | Promise<T>, beforeEnd?: (thrown?: { error: unknown }) => void): Promise<T> {
    let thrown: { error: unknown } | undefined;
    try {
      return await context.with(this.context, work);
    } catch (error) {
      thrown = { error };
      this.fail(error);
      throw error;
    } finally {
      beforeEnd?.(thrown);
      this.end();
    }
  }
}

function stackOf(failure: Failure, withMessages: boolean): string {
  // Lines of a message that read like frames are marked, so that the content filter does not take them for frames.
  const marked = (message: string) => message.replace(/\n(?=[^\S\n]+at )/g, "\n>");
  return causeChain(failure)
    .map(({ type, message, stack = "" }) =>
      [withMessages ? `${type}: ${marked(message)}` : type, ...framesOf(stack, message)].join("\n"),
    )
    .join("\nCaused by: ");
}
