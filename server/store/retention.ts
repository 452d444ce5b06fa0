import type { StoreSize } from "../protocol/telemetry.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import type { Origins } from "./origins.ts";
import type { RunStore } from "./runs.ts";

const DEFAULT_MAX_BYTES = 2 ** 30;

/** Room is made for a while ahead, not for one span at a time. */
const TARGET_SHARE = 0.9;
/** Even in a store that conversations have filled, the latest runs can be debugged. */
const RECENT_RUNS = 20;
const TRACES_PER_STEP = 50;
const TRACES_PER_SWEEP = 5;
const RECORDS_PER_STEP = 200;

interface Candidate {
  key: number;
  scope: string;
  received_ms: number;
}

/**
 * Keeps the store under its cap by removing the telemetry that arrived first: traces, log records outside any trace,
 * and metric points. Conversations, pinned traces and the traces of unfinished runs stay.
 */
export class Retention {
  maxBytes = DEFAULT_MAX_BYTES;
  #removedTraces = 0;
  #isMakingRoom = false;

  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly origins: Origins,
    private readonly runs: RunStore,
  ) {}

  get size(): StoreSize {
    return { bytes: this.#usedBytes(), maxBytes: this.maxBytes, removedTraces: this.#removedTraces };
  }

  /** Does one short piece of the work, so that callers can let other things happen. False when none is left. */
  step(): boolean {
    const goal = this.maxBytes * (this.#isMakingRoom ? TARGET_SHARE : 1);
    const wasMakingRoom = this.#isMakingRoom;
    this.#isMakingRoom = this.#usedBytes() > goal && this.db.transaction(() => this.#removeOldest());
    if (!wasMakingRoom || this.#isMakingRoom) return this.#isMakingRoom;
    this.origins.removeUnused();
    this.#shrinkFile();
    return false;
  }

  #usedBytes(): number {
    const pragma = (name: string) => this.db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;
    return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
  }

  #removeOldest(): boolean {
    const { db } = this;
    const arrivalOf = (sql: string) => db.get<{ received_ms: number }>(sql)?.received_ms ?? Number.POSITIVE_INFINITY;
    const looseMs = Math.min(
      arrivalOf("SELECT received_ms FROM log_batches WHERE trace_key IS NULL ORDER BY key LIMIT 1"),
      arrivalOf("SELECT received_ms FROM metric_points ORDER BY rowid LIMIT 1"),
    );
    const candidates = this.#oldestTraces();
    const traces = candidates.filter(({ received_ms }) => received_ms <= looseMs);
    for (const [index, trace] of traces.entries()) {
      db.run("DELETE FROM traces WHERE key = ?", trace.key);
      this.#removedTraces++;
      // Finding unused content reads a whole conversation, so a few of its traces go together.
      if (traces[index + 1]?.scope === trace.scope && (index + 1) % TRACES_PER_SWEEP !== 0) continue;
      this.contents.removeUnused(trace.scope);
      if (this.#usedBytes() <= this.maxBytes * TARGET_SHARE) break;
    }
    if (traces.length > 0 || !Number.isFinite(looseMs)) return traces.length > 0;

    const untilMs = candidates[0]?.received_ms ?? Number.MAX_SAFE_INTEGER;
    for (const source of ["log_batches WHERE trace_key IS NULL", "metric_points"]) {
      const oldest = `SELECT rowid FROM ${source} ORDER BY rowid LIMIT ${RECORDS_PER_STEP}`;
      db.run(`DELETE FROM ${source.split(" ")[0]} WHERE rowid IN (${oldest}) AND received_ms <= ?`, untilMs);
    }
    db.run("DELETE FROM metric_series WHERE NOT EXISTS (SELECT 1 FROM metric_points WHERE series_key = key)");
    return true;
  }

  #oldestTraces(): Candidate[] {
    const recent = `SELECT body ->> 'traceId' AS id FROM runs ORDER BY key DESC LIMIT ${RECENT_RUNS}`;
    const kept = [
      ...this.runs.unfinished().map((run) => run.traceId),
      ...this.db.all<{ id: string | null }>(recent).map(({ id }) => id),
    ];
    return this.db.all(
      `SELECT key, scope, received_ms FROM traces
       WHERE NOT pinned AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY key LIMIT ${TRACES_PER_STEP}`,
      JSON.stringify(kept.filter(Boolean)),
    );
  }

  /** Freed pages are used again, so the file needs to shrink only when it is well over the cap. */
  #shrinkFile(): void {
    const pages = this.db.get<{ pages: number }>(
      "SELECT min(freelist_count, page_count - ? / page_size) AS pages FROM pragma_page_count, pragma_page_size, pragma_freelist_count",
      this.maxBytes * 1.1,
    )?.pages;
    if (pages && pages >= 1) this.db.exec(`PRAGMA incremental_vacuum(${Math.floor(pages)})`);
  }
}
