import { LRUCache } from "lru-cache";
import type { RunStatus } from "../protocol/events.ts";
import type { Page, Run } from "../protocol/run.ts";
import type { TraceFilter, TraceListing } from "../trace/history.ts";
import { termsOf } from "../trace/search-text.ts";
import { textAt } from "../trace/span.ts";
import type { TraceSummary } from "../trace/summary.ts";
import { Conditions } from "./conditions.ts";
import type { Database } from "./database.ts";
import type { Origins } from "./origins.ts";
import { type PageOptions, toPage } from "./page.ts";
import { matchOf, TRACES_WITH_TERM } from "./search.ts";
import type { Traces } from "./traces.ts";

/** A trace without a run has failed when one of its roots has: a failed span whose parent is none of its spans. */
const STATUS = `coalesce((SELECT status FROM runs WHERE id = t.run_id), iif(t.has_error AND EXISTS (
  SELECT r.value ->> 'parentId' FROM span_batches b, json_each(b.rows) r
    WHERE trace_key = t.key AND instr(b.rows, '"error":') AND r.value ->> 'error' NOT NULL
  EXCEPT SELECT value FROM span_batches, json_each('["' || replace(ids, ',', '","') || '"]') WHERE trace_key = t.key
), 'failed', 'completed'))`;

const OF_SERVICE = "SELECT trace_key FROM trace_services WHERE service = ?";
const FEW = 1000;

const HAS_SPANS = "EXISTS (SELECT 1 FROM span_batches WHERE trace_key = t.key)";
const IS_MORE_THAN_A_BUILD = `t.has_work OR t.has_error OR (t.pinned AND ${HAS_SPANS})`;

const COLUMNS = `t.id, t.start_ms, t.has_error, t.pinned, t.totals IS NULL AS has_grown, ${STATUS} AS status,
  (SELECT body FROM runs WHERE id = t.run_id) AS run,
  (SELECT origin_key FROM span_batches WHERE trace_key = t.key) AS origin_key`;

interface Row {
  id: string;
  start_ms: number;
  has_error: number;
  pinned: number;
  has_grown: number;
  status: RunStatus;
  run: string | null;
  origin_key: number | null;
}

/** All traces as a list. Only a text search rests on the index, so the list is never behind. */
export class History {
  /** The totals of large traces, each for many times as long as it took to add up. */
  readonly #recentTotals = new LRUCache<string, TraceSummary>({ max: 100 });

  constructor(
    private readonly db: Database,
    private readonly origins: Origins,
    private readonly traces: Traces,
  ) {}

  /** The latest first. `before` is a listing's cursor. */
  list({ q = "", status, before, limit, ...filter }: TraceFilter & PageOptions): Page<TraceListing> {
    const where = new Conditions();
    const terms = termsOf(q);
    if (q.trim() && terms.length === 0) where.add("0");
    // The list is walked in order and stops when the page is full, which beats sorting all matches of a common word.
    for (const term of terms) where.add(`t.key IN (${TRACES_WITH_TERM})`, matchOf(term), matchOf(term));
    const [beforeMs, beforeId] = before?.split("_") ?? [];
    where
      .add("(t.start_ms, t.id) < (?, ?)", Number(beforeMs), beforeId)
      .add("t.start_ms >= ?", filter.from)
      .add("t.start_ms < ?", filter.to)
      .add("t.entity_id = ?", filter.entity);
    // Reaching the few traces of a quiet service would mean walking past all the others.
    const isQuiet = filter.service !== undefined && !this.db.get(`${OF_SERVICE} LIMIT 1 OFFSET ${FEW}`, filter.service);
    where.add(isQuiet ? `t.key IN (${OF_SERVICE})` : `EXISTS (${OF_SERVICE} AND trace_key = t.key)`, filter.service);
    if (filter.pinned) where.add("t.pinned");
    if (filter.errors)
      where.add("t.has_error OR (SELECT status = 'failed' OR body ->> 'hadErrors' FROM runs WHERE id = t.run_id)");
    if (status && status !== "failed" && status !== "completed") where.add("t.run_id NOT NULL");
    where.add(`${STATUS} = ?`, status).add(filter.builds ? HAS_SPANS : IS_MORE_THAN_A_BUILD);

    const rows = this.db.all<Row>(
      `SELECT ${COLUMNS} FROM traces t ${isQuiet ? "" : "INDEXED BY traces_by_start"} WHERE ${where.sql}
       ORDER BY t.start_ms DESC, t.id DESC LIMIT ?`,
      ...where.values,
      limit + 1,
    );
    return toPage(rows, limit, (row) => this.#toListing(row));
  }

  get(traceId: string): TraceListing | undefined {
    const row = this.db.get<Row>(`SELECT ${COLUMNS} FROM traces t WHERE t.id = ?`, traceId);
    return row && this.#toListing(row);
  }

  setPinned(traceId: string, pinned: boolean): void {
    this.db.run("UPDATE traces SET pinned = ? WHERE id = ?", Number(pinned), traceId);
  }

  #addUp(traceId: string): TraceSummary {
    const startMs = performance.now();
    const summary = this.traces.summary(traceId) as TraceSummary;
    const tookMs = performance.now() - startMs;
    if (summary.spanCount > FEW) this.#recentTotals.set(traceId, summary, { ttl: Math.ceil(20 * tookMs) + 1 });
    return summary;
  }

  #toListing({ id, start_ms, has_error, pinned, status, origin_key, ...row }: Row): TraceListing {
    const earlier = row.has_grown ? this.#recentTotals.get(id) : undefined;
    const summary = earlier ?? this.#addUp(id);
    const run: Run | undefined = row.run ? JSON.parse(row.run) : undefined;
    const resource = summary.entityId || origin_key === null ? {} : this.origins.get(origin_key).resource;
    return {
      ...summary,
      title: run?.title || (summary.name !== "workflow.build" && summary.subject) || summary.name,
      status,
      hadErrors: Boolean(has_error || run?.hadErrors),
      pinned: Boolean(pinned),
      codeVersion: run?.codeVersion ?? textAt(resource, "service.version"),
      origin: run?.origin,
      isCounting: earlier && true,
      cursor: `${start_ms}_${id}`,
    };
  }
}
