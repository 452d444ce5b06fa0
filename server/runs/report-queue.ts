import { appendEvent } from "../protocol/events.ts";
import { GATHER_MS, type Report } from "../trace/report.ts";

/**
 * Holds the reports of active runs until they are due, and joins those of one run. What arrives together is then
 * committed together, so a busy server does less for each report.
 */
export class ReportQueue {
  readonly #due = new Map<string, Report>();
  /** Reports that a worker sent before their time. They do the rest of their gathering here. */
  readonly #early = new Map<string, Report>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly commit: (reports: Map<string, Report>) => void) {}

  /** True when the run's last report is here, so that any further one is from work that outlived it. */
  holdsOutcomeOf(runId: string): boolean {
    return this.#due.get(runId)?.outcome !== undefined;
  }

  add(runId: string, report: Report, isEarly: boolean): void {
    const held = this.#due.get(runId) ?? this.#early.get(runId);
    const joined = held ? join(held, report) : report;
    if (isEarly && !report.outcome && !this.#due.has(runId)) {
      this.#early.set(runId, joined);
      this.#timer ??= setTimeout(() => this.#release(), GATHER_MS);
      return;
    }
    if (this.#due.size === 0) process.nextTick(() => this.flush());
    this.#early.delete(runId);
    this.#due.set(runId, joined);
  }

  flush(): void {
    const reports = new Map(this.#due);
    this.#due.clear();
    if (reports.size > 0) this.commit(reports);
  }

  #release(): void {
    this.#timer = undefined;
    for (const [runId, report] of this.#early) this.#due.set(runId, report);
    this.#early.clear();
    this.flush();
  }
}

function join(first: Report, next: Report): Report {
  const renewed = new Set(next.spans.map((span) => span.spanId));
  for (const event of next.events) appendEvent(first.events, event);
  first.spans = first.spans.filter((span) => span.endNs !== undefined || !renewed.has(span.spanId)).concat(next.spans);
  first.logs = first.logs.concat(next.logs);
  first.checkpoints = first.checkpoints.concat(next.checkpoints);
  first.repeatedLogs = first.repeatedLogs.concat(next.repeatedLogs);
  first.measurements = first.measurements.concat(next.measurements);
  first.outcome = next.outcome;
  return first;
}
