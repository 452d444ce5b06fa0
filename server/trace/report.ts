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

/** How long what happens is gathered for one report. Less than a frame: each costs a system call and a commit. */
export const GATHER_MS = 8;

export type WorkerMessage = FromWorker<Report>;

/** The server's end of a worker: a child process, or a live object in this one. */
export interface Channel {
  send(message: ToWorker): void;
  listen(onMessage: (message: WorkerMessage) => void, onExit: (cause: string) => void): void;
  /** Absent for a live object. */
  kill?(): void;
}
