import type { InstrumentDefinition } from "../protocol/instrument.ts";
import type { FromWorker, RunProgress, ToWorker } from "../protocol/worker.ts";
import type { Attributes, LogRecord, Origin, Span } from "./span.ts";

/** Spans that started or ended, and log records. A span appears once, in its latest state. */
export interface Signals {
  spans: Span[];
  logs: LogRecord[];
}

export interface Measurements {
  origin: Origin;
  instrument: InstrumentDefinition;
  values: [value: number, attributes: Attributes][];
}

/** A batch from a worker. Telemetry from outside any run has no `runId`. */
export interface Report extends RunProgress, Signals {
  runId?: string;
  /** Messages that their span also holds. They are forwarded but not stored again. */
  repeatedLogs: LogRecord[];
  /** Only when metrics are forwarded. They are not stored: views derive the same figures from spans. */
  measurements: Measurements[];
}

export const emptyReport = (runId?: string): Report => ({
  runId,
  events: [],
  checkpoints: [],
  spans: [],
  logs: [],
  repeatedLogs: [],
  measurements: [],
});

/** For the way to the server: an origin is larger than most records, so only a change of origin is sent. */
export function omitRepeatedOrigins({ spans, logs }: Report): void {
  let last: Origin | undefined;
  for (const record of [...spans, ...logs] as { origin?: Origin }[]) {
    if (record.origin === last) record.origin = undefined;
    else last = record.origin;
  }
}

export function restoreOrigins({ spans, logs }: Report): void {
  let last: Origin | undefined;
  for (const record of [...spans, ...logs] as { origin?: Origin }[]) {
    record.origin ??= last;
    last = record.origin;
  }
}

export type WorkerMessage = FromWorker<Report>;

/** The server's end of a worker: a child process, or a live object in this one. */
export interface Channel {
  send(message: ToWorker): void;
  listen(onMessage: (message: WorkerMessage) => void, onExit: (cause: string) => void): void;
  /** Absent for a live object. */
  kill?(): void;
}
