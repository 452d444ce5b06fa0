import { appendEvent, type RunEvent } from "../protocol/events.ts";
import type { Outcome } from "../protocol/worker.ts";
import { emptyReport, GATHER_MS, type Report, type WorkerMessage } from "../trace/report.ts";
import { ReportWire } from "../trace/report-wire.ts";
import { intoMessages } from "./oversize.ts";

/** Gathers what happens within a few milliseconds into one message, with a report per run. */
export class Outbox {
  /** Called before each send, to add what is gathered elsewhere. */
  beforeFlush?: () => void;
  /** Counts what is added, and is zero while nothing waits. Another thread can tell from it that this one is stuck. */
  readonly additions = new Int32Array(new SharedArrayBuffer(4));
  #added = 0;
  readonly #reports = new Map<string | undefined, Report>();
  readonly #wire = new ReportWire();
  #timer?: NodeJS.Timeout;
  #isUrgent = false;

  constructor(
    private readonly send: (message: WorkerMessage) => void,
    private readonly stop: (runId: string) => void,
  ) {}

  /** The run's next report, which is now sure to be sent. */
  for(runId: string | undefined): Report {
    this.additions[0] = ++this.#added;
    this.#timer ??= setTimeout(() => this.flush(), GATHER_MS);
    let report = this.#reports.get(runId);
    if (!report) {
      report = emptyReport(runId);
      this.#reports.set(runId, report);
    }
    return report;
  }

  addEvent(runId: string, event: RunEvent): void {
    appendEvent(this.for(runId).events, event);
  }

  /** An outcome waits only for the spans that are ending with it. */
  addOutcome(runId: string, outcome: Outcome): void {
    this.for(runId).outcome = outcome;
    if (!this.#isUrgent) setImmediate(() => this.flush(true));
    this.#isUrgent = true;
  }

  /** `isEarly` says that nobody needs the reports yet, except those with an outcome. */
  flush(isEarly = false): void {
    this.additions[0] = 0;
    this.beforeFlush?.();
    this.additions[0] = 0;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isUrgent = false;
    const gathered = [...this.#reports.values()];
    this.#reports.clear();
    for (const reports of intoMessages(gathered, this.stop)) {
      for (const report of reports) this.#wire.shorten(report);
      this.send({ type: "reports", reports, isEarly });
    }
  }
}
