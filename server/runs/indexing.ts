import { setImmediate as breathe } from "node:timers/promises";
import { toFailure } from "../protocol/failure.ts";
import type { Indexer } from "../store/indexer.ts";
import type { Feed } from "./feed.ts";

const SLICE_MS = 8;
/** Well above the feed's throttle, so that steady traffic never looks like a pause. */
const IDLE_MS = 1000;
/** How long a request waits for the index before it is answered from what is there. */
const PATIENCE_MS = 30;
/** A page that is told that the index is behind asks again within this time. */
const WANTED_MS = 1500;

/** Decides when the indexer works: while nothing else happens, and while someone is waiting for it. */
export class Indexing {
  readonly #idleTimer = setTimeout(() => this.#work(), IDLE_MS).unref();
  #activeAtMs = Number.NEGATIVE_INFINITY;
  #wantedUntilMs = 0;
  #isWorking = false;
  #isClosed = false;

  constructor(
    private readonly indexer: Indexer,
    feed: Feed,
  ) {
    const postpone = () => {
      this.#activeAtMs = performance.now();
      if (!this.#isClosed) this.#idleTimer.refresh();
    };
    feed.on("changed", postpone).on("run", postpone);
  }

  /** Catches up briefly, and goes on in the background. Returns how far behind the index still is. */
  async catchUp(): Promise<number> {
    const startMs = performance.now();
    this.#wantedUntilMs = startMs + WANTED_MS;
    this.#work();
    while (this.#isWorking && performance.now() < startMs + PATIENCE_MS) await breathe();
    return this.indexer.behind;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#idleTimer);
  }

  #mayWork(): boolean {
    const now = performance.now();
    // A timer may fire a little early.
    return !this.#isClosed && (now < this.#wantedUntilMs || now > this.#activeAtMs + 0.9 * IDLE_MS);
  }

  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    try {
      while (this.#mayWork() && (this.indexer.behind > 0 || this.indexer.holdsErased)) {
        if (this.indexer.behind > 0) this.indexer.step(SLICE_MS);
        else this.indexer.purge(SLICE_MS);
        await breathe();
      }
    } catch (error) {
      console.error(`Could not update the search index: ${toFailure(error).message}`);
    } finally {
      this.#isWorking = false;
    }
  }
}
