// What visitors may use in user mode. The developer, who is no visitor, has no limits.
import { Refusal } from "../protocol/failure.ts";
import { USER_LIMITS } from "../protocol/meta.ts";

const MINUTE_MS = 60_000;

export class TooMany extends Refusal {
  constructor(
    code: string,
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(429, code, message);
  }
}

/** Counts per minute, for each visitor and for all. What it refuses does not count, so its memory is bounded. */
export class Rate {
  readonly #counts = new Map<string, number>();
  #total = 0;
  #resetsAt = 0;

  constructor(
    private readonly limit: { each: number; all: number },
    private readonly noun: string,
  ) {}

  take(visitor: string, now = performance.now()): void {
    if (now >= this.#resetsAt) {
      this.#counts.clear();
      this.#total = 0;
      this.#resetsAt = now + MINUTE_MS;
    }
    const { each, all } = this.limit;
    const own = this.#counts.get(visitor) ?? 0;
    if (own >= each || this.#total >= all) {
      const seconds = Math.ceil((this.#resetsAt - now) / 1000);
      const rule = own >= each ? `You can send ${each}` : `This server takes ${all}`;
      throw new TooMany("rate_limit_exceeded", `${rule} ${this.noun} a minute. Try again in ${seconds} s.`, seconds);
    }
    this.#counts.set(visitor, own + 1);
    this.#total++;
  }
}

export class Quota {
  readonly #rate = new Rate(USER_LIMITS.runsPerMinute, "messages");
  /** The visitor of each run that was running when last checked. */
  readonly #visitors = new Map<string, string>();

  constructor(private readonly isRunning: (runId: string) => boolean) {}

  /** Throws unless the visitor may start or resume this run now. */
  admit(visitor: string | undefined, runId: string): void {
    if (!visitor) return;
    for (const id of this.#visitors.keys()) if (!this.isRunning(id)) this.#visitors.delete(id);
    const { each, all } = USER_LIMITS.concurrentRuns;
    if ([...this.#visitors.values()].filter((other) => other === visitor).length >= each) {
      throw new TooMany("too_many_runs", `You have ${each} runs in progress. Wait for one to end, or stop one.`, 2);
    }
    if (this.#visitors.size >= all) {
      throw new TooMany("too_many_runs", `This server is busy with ${all} runs. Try again in a moment.`, 2);
    }
    this.#rate.take(visitor);
    this.#visitors.set(runId, visitor);
  }
}
