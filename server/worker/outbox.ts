import { isDelta, type RunEvent } from "../protocol/events.ts";
import { emptyReport, type Report } from "../trace/report.ts";

/** Gathers what happens in one turn of the event loop into one message, with a report per run. */
export class Outbox {
  /** Called before each send, to add what is gathered elsewhere. */
  beforeFlush?: () => void;
  readonly #reports = new Map<string | undefined, Report>();
  #scheduled?: NodeJS.Immediate;

  constructor(private readonly send: (reports: Report[]) => void) {}

  /** The run's next report, which is now sure to be sent. */
  for(runId: string | undefined): Report {
    this.#scheduled ??= setImmediate(() => this.flush());
    let report = this.#reports.get(runId);
    if (!report) {
      report = emptyReport(runId);
      this.#reports.set(runId, report);
    }
    return report;
  }

  addEvent(runId: string, event: RunEvent): void {
    const { events } = this.for(runId);
    const last = events.at(-1);
    if (last && isDelta(last) && isDelta(event) && last.partId === event.partId) {
      last.text += event.text;
      last.providerData = event.providerData ?? last.providerData;
    } else events.push(isDelta(event) ? { ...event } : event);
  }

  flush(): void {
    this.beforeFlush?.();
    clearImmediate(this.#scheduled);
    this.#scheduled = undefined;
    const reports = [...this.#reports.values()];
    this.#reports.clear();
    if (reports.length > 0) this.send(reports);
  }
}
