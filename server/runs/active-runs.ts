import type { Catalog } from "../catalog/catalog.ts";
import type { EntityWorker } from "../catalog/entity-worker.ts";
import type { RunEvent } from "../protocol/events.ts";
import { toFailure } from "../protocol/failure.ts";
import type { Run } from "../protocol/run.ts";
import type { Job } from "../protocol/worker.ts";
import type { Store } from "../store/store.ts";
import type { Report } from "../trace/report.ts";
import type { Feed } from "./feed.ts";
import { ReportQueue } from "./report-queue.ts";
import type { RunWriter } from "./run-writer.ts";

export interface ActiveRun {
  writer: RunWriter;
  worker: EntityWorker;
}

const SAVE_RETRY_MS = 2000;

/** The runs that a worker is busy with. Each report from a worker goes to its run's log. */
export class ActiveRuns {
  readonly #active = new Map<string, ActiveRun>();
  readonly #queue = new ReportQueue((reports) => this.#commit(reports));

  constructor(
    catalog: Catalog,
    private readonly store: Store,
    private readonly feed: Feed,
  ) {
    catalog.on("reports", (entityId, reports, isEarly) => {
      for (const report of reports) this.#receive(entityId, report, isEarly);
    });
  }

  get(runId: string): ActiveRun | undefined {
    return this.#active.get(runId);
  }

  in(conversationId: string): Run[] {
    return [...this.#active.values()]
      .map(({ writer }) => writer.run)
      .filter((run) => run.conversationId === conversationId);
  }

  launch(run: ActiveRun, job: Job): void {
    this.#active.set(job.runId, run);
    run.worker.start(job);
  }

  #receive(entityId: string, report: Report, isEarly: boolean): void {
    const { runId = "" } = report;
    if (this.#queue.holdsOutcomeOf(runId)) this.#queue.flush();
    if (this.#active.has(runId)) return void this.#queue.add(runId, report, isEarly);
    try {
      this.#recordStray(entityId, report);
    } catch (error) {
      console.error(toFailure(error).message);
    }
  }

  #commit(reports: Map<string, Report>): void {
    const runs = [...reports].map(([runId, report]) => ({ active: this.#active.get(runId) as ActiveRun, report }));
    let announcements: (() => void)[];
    try {
      announcements = this.store.transaction(() => runs.map(({ active, report }) => active.writer.stage(report)));
    } catch (error) {
      // The fault may be one run's alone.
      if (runs.length > 1) for (const entry of reports) this.#commit(new Map([entry]));
      else this.#abandon(runs[0].active, error);
      return;
    }
    for (const [index, { active, report }] of runs.entries()) {
      if (report.outcome) this.#active.delete(active.writer.run.id);
      try {
        announcements[index]();
      } catch (error) {
        console.error(error);
      }
    }
  }

  /** Telemetry from loading, or from work that outlived its run. */
  #recordStray(entityId: string, report: Report): void {
    const run = report.runId ? this.store.runs.get(report.runId) : undefined;
    if (report.runId && !run) return;
    this.feed.publishRows(
      this.store.traces.add(report, { entityId, runId: run?.id, conversationId: run?.conversationId }),
    );
    this.feed.emit("recorded", report);
  }

  /** A run whose log cannot be saved must not go on. Listeners hear of it now, and the store as soon as it can. */
  #abandon({ writer, worker }: ActiveRun, cause: unknown): void {
    const { id } = writer.run;
    console.error(toFailure(cause).message);
    this.#active.delete(id);
    worker.cancel(id);
    const outcome = { status: "failed", error: toFailure(cause) } as const;
    const save = (): boolean => {
      try {
        writer.write({ outcome });
        return true;
      } catch {
        setTimeout(save, SAVE_RETRY_MS).unref();
        return false;
      }
    };
    const halted: RunEvent = { type: "run_halted", at: Date.now(), ...outcome };
    if (!save()) this.feed.emit(`run:${id}`, { after: writer.view.seq, events: [halted], spans: [] });
  }
}
