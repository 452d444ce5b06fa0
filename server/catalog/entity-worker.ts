import type { DebugCommand } from "../protocol/debug.ts";
import type { EntityInfo, ToolInfo } from "../protocol/entity.ts";
import { type Failure, Refusal } from "../protocol/failure.ts";
import type { Job, Objection, Outcome, ToWorker } from "../protocol/worker.ts";
import { type Channel, emptyReport, type Report, type WorkerMessage } from "../trace/report.ts";
import { ReportWire } from "../trace/report-wire.ts";
import { LoadError, locate } from "./load-error.ts";

const LOAD_LIMIT_MS = 60_000;
/** How long a worker has to obey a cancel or a close before it is killed. */
const GRACE_MS = 1000;
const CHECK_LIMIT_MS = 10_000;
const CLEANUP_MS = 10_000;
const IDLE_LIMIT_MS = 10 * 60_000;
const CHECK_TOO_SLOW = `Checking the input took more than ${CHECK_LIMIT_MS / 1000} s. Look for a loop or an await in its schema.`;

export interface Loaded {
  info: EntityInfo;
  warnings: string[];
}

type Listing = { tools?: ToolInfo[]; error?: Failure };

/** The server's handle on one version of one entity. Every run that it starts gets exactly one outcome. */
export class EntityWorker {
  readonly loaded: Promise<Loaded>;
  readonly exited: Promise<void>;
  /** False once it takes no more runs. */
  isUsable = true;

  /** The runs in progress. One that is being cancelled has a promise of its end, and the means to keep it. */
  readonly #runs = new Map<string, { ended: Promise<void>; end(): void } | undefined>();
  readonly #checks: ((objection?: Objection) => void)[] = [];
  readonly #listings: ((listing: Listing) => void)[] = [];
  readonly #wire = new ReportWire();
  #loading?: { resolve(loaded: Loaded): void; reject(error: LoadError): void };
  /** Why the worker is ending, when that is known before it has. */
  #cause?: Failure;
  #timer?: NodeJS.Timeout;
  #isClosing = false;
  #hasExited = false;

  constructor(
    private readonly channel: Channel,
    load: Extract<ToWorker, { type: "load" }>,
    private readonly onReports: (reports: Report[], isEarly: boolean) => void,
  ) {
    this.loaded = new Promise((resolve, reject) => {
      this.#loading = { resolve, reject };
    });
    this.exited = new Promise((resolve) => {
      channel.listen(
        (message) => this.#receive(message),
        (cause) => resolve(this.#onExit(cause)),
      );
    });
    const tooSlow = `Loading took more than ${LOAD_LIMIT_MS / 1000} s. Look for a loop or an await at the top level.`;
    this.#setTimer(LOAD_LIMIT_MS, () => this.#kill(tooSlow));
    channel.send(load);
  }

  /** Refuses a job whose input, answers or checkpoint the entity would not take. */
  async check(job: Job): Promise<void> {
    // With no run in progress, nobody has a Stop button for whatever blocks the worker.
    if (this.#runs.size === 0 && !this.#isClosing) this.#setTimer(CHECK_LIMIT_MS, () => this.#kill(CHECK_TOO_SLOW));
    this.channel.send({ type: "check", job });
    const objection = await new Promise<Objection | undefined>((resolve) => this.#checks.push(resolve));
    if (!objection) return;
    // Without a field it is no schema's verdict, but whatever the entity's code threw.
    const { message, field } = objection;
    throw new Refusal(400, field === undefined ? "entity_check_failed" : "invalid_input", message, field);
  }

  async listTools(): Promise<ToolInfo[]> {
    this.channel.send({ type: "listTools" });
    const { tools = [], error } = await new Promise<Listing>((resolve) => this.#listings.push(resolve));
    if (error) throw new Refusal(502, "tools_unavailable", error.message);
    return tools;
  }

  start(job: Job): void {
    this.#runs.set(job.runId, undefined);
    clearTimeout(this.#timer);
    if (this.#hasExited) setImmediate(() => this.#onExit("it had already exited"));
    else this.channel.send({ type: "start", job });
  }

  cancel(runId: string): void {
    if (!this.#runs.has(runId) || this.#runs.get(runId)) return;
    const cause = "Another run of this entity did not stop when asked, so their worker process was killed.";
    const killer = setTimeout(() => this.#kill(cause), GRACE_MS);
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    }).then(() => clearTimeout(killer));
    this.#runs.set(runId, { ended, end });
    this.channel.send({ type: "cancel", runId });
  }

  /** A cancel may cost the worker its life, and with it any run that starts before that is decided. */
  async cancelsDecided(): Promise<void> {
    for (const cancel of [...this.#runs.values()]) if (cancel) await cancel.ended;
  }

  debug(runId: string, command: DebugCommand): void {
    this.channel.send({ type: "debug", runId, command });
  }

  /** Takes no more runs, and exits when those in progress have ended on this version of the code. */
  retire(): void {
    this.isUsable = false;
    if (this.#loading) this.#kill("A newer version replaced it.");
    else this.#whenIdle();
  }

  /** Ends it now. Runs in progress are interrupted. */
  close(cause = "The server stopped."): Promise<void> {
    if (!this.#isClosing && !this.#hasExited) {
      this.#isClosing = true;
      this.isUsable = false;
      this.#cause ??= { type: "Interrupted", message: cause };
      this.channel.send({ type: "close" });
      this.#setTimer(GRACE_MS, () => this.#kill(cause));
    }
    return this.exited;
  }

  #receive(message: WorkerMessage): void {
    switch (message.type) {
      case "loaded":
        this.#loading?.resolve(message);
        this.#loading = undefined;
        this.#whenIdle();
        break;
      case "broken":
        this.#cause = message.error;
        this.close();
        break;
      case "cleaning":
        this.#setTimer(CLEANUP_MS, () => this.#kill("Its cleanup hooks took too long."));
        break;
      case "checked":
        this.#checks.shift()?.(message.objection);
        if (this.#checks.length === 0) this.#whenIdle();
        break;
      case "tools":
        this.#listings.shift()?.(message);
        break;
      case "reports":
        for (const report of message.reports) {
          this.#wire.restore(report);
          if (!report.outcome || !report.runId) continue;
          if (this.#isClosing && report.outcome.status === "cancelled") report.outcome = this.#endingOf(report.runId);
          this.#runs.get(report.runId)?.end();
          this.#runs.delete(report.runId);
          this.#whenIdle();
        }
        this.onReports(message.reports, message.isEarly);
        break;
    }
  }

  #whenIdle(): void {
    if (this.#runs.size > 0 || this.#isClosing) return;
    // A retired worker waits a moment: a run that was handed this worker may not have started yet.
    if (this.channel.kill)
      this.#setTimer(this.isUsable ? IDLE_LIMIT_MS : GRACE_MS, () => this.close("Its worker was idle."));
  }

  #setTimer(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs).unref();
  }

  #kill(message: string): void {
    if (!this.channel.kill) return;
    this.isUsable = false;
    this.#cause ??= { type: "Interrupted", message };
    this.channel.kill();
  }

  #endingOf(runId: string): Outcome {
    return this.#runs.get(runId) ? { status: "cancelled" } : { status: "interrupted", error: this.#cause as Failure };
  }

  #onExit(how: string): void {
    this.#hasExited = true;
    this.isUsable = false;
    this.#cause ??= { type: "Interrupted", message: `The entity's worker process is gone: ${how}.` };
    clearTimeout(this.#timer);
    this.#loading?.reject(new LoadError({ ...this.#cause, location: locate(this.#cause) }));
    for (const answer of this.#checks.splice(0)) answer({ message: this.#cause.message });
    for (const answer of this.#listings.splice(0)) answer({ error: this.#cause });

    const reports = [...this.#runs.keys()].map((runId) => ({ ...emptyReport(runId), outcome: this.#endingOf(runId) }));
    for (const cancel of this.#runs.values()) cancel?.end();
    this.#runs.clear();
    if (reports.length > 0) this.onReports(reports, false);
  }
}
