import { LRUCache } from "lru-cache";
import { endOfSteps, type Steps } from "../trace/chart.ts";
import type { Source } from "../trace/history.ts";
import { type Figure, type Measure, type MeasuredKind, seriesOf } from "../trace/measures.ts";
import type { SpanRow } from "../trace/row.ts";
import type { Database } from "./database.ts";
import type { IndexedTrace } from "./search.ts";

export interface MeasuredSeries {
  key: number;
  kind: MeasuredKind;
  source: Source;
  name: string;
}

/** What one series measured in one step. */
export interface Cell {
  step: number;
  values: number[];
  failed: number;
}

export interface StoredSample {
  traceId: string;
  spanId: string;
  value: number;
  failed: number;
}

const FIGURES: Figure[] = ["duration_us", "first_chunk_us", "input_tokens", "output_tokens"];

/**
 * Two instrumentations often report one call, the one span inside the other. The inner one counts, as in a trace's
 * totals, and the outer keeps only the figures that the inner lacks. Either may arrive first.
 */
const YIELD_TO_INNER = `
  UPDATE measurements AS m SET (${FIGURES}) = (
    SELECT ${FIGURES.map((figure) => `iif(count(i.${figure}) > 0, NULL, m.${figure})`)}
    FROM measurements i INDEXED BY measurements_by_parent
    WHERE i.trace_key = m.trace_key AND i.parent_id = m.span_id
      AND (i.series_key = m.series_key OR (SELECT min(kind = 'model') FROM measured_series WHERE key IN (i.series_key, m.series_key))))
  WHERE trace_key = ? AND span_id = ?`;

const inMicroseconds = (ms: number | undefined, sinceMs: number): number | null =>
  ms === undefined ? null : Math.max(0, Math.round((ms - sinceMs) * 1000));

/** One row for each measured span, so that percentiles are exact and a point leads back to its spans. */
export class Measurements {
  readonly #seriesKeys = new LRUCache<string, number>({ max: 10_000 });

  constructor(private readonly db: Database) {
    db.onRollback.push(() => this.#seriesKeys.clear());
  }

  /** A span that comes again replaces its earlier row. */
  add(trace: IndexedTrace, row: SpanRow): void {
    const series = seriesOf(row);
    const isCall = series?.kind === "model" || series?.kind === "tool";
    // A workflow on recorded replies is faster than it would ever be.
    if (!series || (!isCall && (trace.origin === "replay" || trace.origin === "fork"))) return;
    const source = trace.entity_id === null ? { service: trace.service } : { entity: trace.entity_id };
    const parentId = (isCall && row.parentId !== row.id && row.parentId) || null;
    this.db.run(
      "INSERT OR REPLACE INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      this.#keyOf(series.kind, JSON.stringify(source), JSON.stringify(series.name)),
      Math.floor(row.startMs),
      trace.key,
      row.id,
      parentId,
      Number(row.error !== undefined),
      inMicroseconds(row.endMs, row.startMs),
      inMicroseconds(row.firstTokenMs, row.startMs),
      row.usage?.inputTokens ?? null,
      row.usage?.outputTokens ?? null,
    );
    if (!isCall) return;
    const nesting = this.db.get<{ has_inner: number; has_outer: number }>(
      `SELECT EXISTS (SELECT 1 FROM measurements WHERE trace_key = ?1 AND parent_id = ?2) AS has_inner,
              EXISTS (SELECT 1 FROM measurements WHERE trace_key = ?1 AND span_id = ?3 AND duration_us NOT NULL
                        AND series_key IN (SELECT key FROM measured_series WHERE kind = ?4)) AS has_outer`,
      trace.key,
      row.id,
      parentId,
      series.kind,
    );
    if (nesting?.has_outer) this.db.run(YIELD_TO_INNER, trace.key, parentId);
    if (nesting?.has_inner) this.db.run(YIELD_TO_INNER, trace.key, row.id);
  }

  /** Those with anything stored, and when that starts and ends. */
  series({ entity, service }: Source): (MeasuredSeries & { firstMs: number; lastMs: number })[] {
    const source = entity !== undefined ? { entity } : service !== undefined ? { service } : undefined;
    return this.db
      .all<{ key: number; kind: MeasuredKind; source: string; name: string; firstMs: number; lastMs: number }>(
        `SELECT *, (SELECT min(at_ms) FROM measurements WHERE series_key = key) AS firstMs,
                   (SELECT max(at_ms) FROM measurements WHERE series_key = key) AS lastMs
         FROM measured_series WHERE (?1 IS NULL OR source = ?1) AND firstMs NOT NULL`,
        source ? JSON.stringify(source) : null,
      )
      .map((row) => ({ ...row, source: JSON.parse(row.source), name: JSON.parse(row.name) }));
  }

  /** The steps that hold anything, each read only when it is asked for. */
  *cells(seriesKey: number, { figure }: Measure, steps: Steps): Generator<Cell> {
    const range = `FROM measurements WHERE series_key = ? AND at_ms >= ? AND at_ms < ? AND ${figure} NOT NULL`;
    for (let fromMs = steps.fromMs; ; ) {
      const sql = `SELECT at_ms ${range} ORDER BY at_ms LIMIT 1`;
      const next = this.db.get<{ at_ms: number }>(sql, seriesKey, fromMs, endOfSteps(steps));
      if (!next) return;
      const step = Math.floor((next.at_ms - steps.fromMs) / steps.stepMs);
      fromMs = steps.fromMs + (step + 1) * steps.stepMs;
      const { list, failed } = this.db.get(
        `SELECT group_concat(${figure}) AS list, sum(failed) AS failed ${range}`,
        seriesKey,
        next.at_ms,
        fromMs,
      ) as { list: string; failed: number };
      yield { step, values: JSON.parse(`[${list}]`), failed };
    }
  }

  /** The largest first. */
  samples(seriesKeys: number[], { figure }: Measure, fromMs: number, toMs: number, limit: number): StoredSample[] {
    return this.db.all(
      `SELECT id AS traceId, span_id AS spanId, value, failed FROM (
         SELECT trace_key, span_id, ${figure} AS value, failed FROM measurements
         WHERE series_key IN (SELECT value FROM json_each(?)) AND at_ms >= ? AND at_ms < ? AND ${figure} NOT NULL
         ORDER BY ${figure} DESC LIMIT ?
       ) JOIN traces ON key = trace_key ORDER BY value DESC`,
      JSON.stringify(seriesKeys),
      fromMs,
      toMs,
      limit,
    );
  }

  #keyOf(...identity: [kind: string, source: string, name: string]): number {
    const key =
      this.#seriesKeys.get(identity.join()) ??
      this.db.get<{ key: number }>(
        "SELECT key FROM measured_series WHERE (kind, source, name) = (?, ?, ?)",
        ...identity,
      )?.key ??
      this.db.run("INSERT INTO measured_series (kind, source, name) VALUES (?, ?, ?)", ...identity);
    this.#seriesKeys.set(identity.join(), key);
    return key;
  }
}
