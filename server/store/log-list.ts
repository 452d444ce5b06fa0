import { toText } from "../protocol/json.ts";
import type { Page } from "../protocol/run.ts";
import type { LogFilter, LogLine } from "../trace/history.ts";
import { excerptOf, type Term, termsOf } from "../trace/search-text.ts";
import { type LogRecord, SEVERITY, serviceOf, toMs } from "../trace/span.ts";
import { BATCH_SIZE } from "./batches.ts";
import { Conditions } from "./conditions.ts";
import { type Contents, NO_SCOPE } from "./contents.ts";
import type { Database } from "./database.ts";
import { LOG_BITS } from "./index-schema.ts";
import { logAt } from "./logs.ts";
import type { Origins } from "./origins.ts";
import { toPage } from "./page.ts";
import { matchOf, textsOfLog } from "./search.ts";

/** A record that another app sent is that app's, also in the trace of one of our runs. */
const IS_RECEIVED = "+l.digest NOT NULL";
const COLUMNS = `l.origin_key, t.id AS trace_id, t.scope, iif(${IS_RECEIVED}, NULL, t.entity_id) AS entity_id`;
const WITH_TRACE = "LEFT JOIN traces t ON t.key = l.trace_key";
const ORIGINS_OF_SERVICE = `SELECT key FROM origins
  WHERE coalesce(body ->> '$.resource."service.name"', 'unknown_service') = ?`;

const FOUND_KEY = `(log_search.rowid >> ${LOG_BITS})`;

/** Two ways to single records, each in an order that needs no sorting of them all. */
const FOUND = {
  from: `log_search CROSS JOIN log_batches l ON ${logAt(FOUND_KEY).batch}`,
  key: FOUND_KEY,
  record: logAt(FOUND_KEY).record,
  isBefore: `log_search.rowid < ? << ${LOG_BITS}`,
  order: "log_search.rowid DESC",
};
const ALL = {
  from: "log_batches l CROSS JOIN json_each(l.body) r",
  key: "(l.key - l.size + 1 + r.key)",
  record: "r.value",
  isBefore: `l.key < ? + ${BATCH_SIZE}`,
  order: "l.key DESC, r.key DESC",
};

interface Row {
  key: number;
  origin_key: number;
  body: string;
  trace_id: string | null;
  scope: string | null;
  entity_id: string | null;
}

/** The log records of all traces, and those outside any. */
export class LogList {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly origins: Origins,
  ) {}

  /** The last to arrive first. */
  list({ q = "", before, limit, ...filter }: LogFilter & { before?: number; limit: number }): Page<LogLine> {
    const terms = termsOf(q);
    const isSearch = terms.length > 0;
    if (q.trim() && !isSearch) return { items: [], hasMore: false };
    const { from, key, record, isBefore, order } = isSearch ? FOUND : ALL;
    const where = new Conditions()
      .add("log_search MATCH ?", isSearch ? terms.map(matchOf).join(" AND ") : undefined)
      .add(isBefore, before)
      .add(`${key} < ?`, before)
      .add("l.severity >= ?", filter.severity)
      // A record without a severity counts as information.
      .add(`coalesce(nullif(${record} ->> 'severity', 0), ${SEVERITY.info}) >= ?`, filter.severity)
      .add("l.trace_key = (SELECT key FROM traces WHERE id = ?)", filter.trace)
      .add("t.entity_id = ?", filter.entity)
      .add(`${IS_RECEIVED} AND l.origin_key IN (${ORIGINS_OF_SERVICE})`, filter.service);
    const sql = `SELECT ${key} AS key, ${record} AS body, ${COLUMNS} FROM ${from} ${WITH_TRACE}
                 WHERE ${where.sql} ORDER BY ${order} LIMIT ?`;
    return toPage(this.db.all<Row>(sql, ...where.values, limit + 1), limit, (row) => this.#toLine(row, terms));
  }

  get(key: number): LogRecord | undefined {
    const { batch, record } = logAt("?1");
    const sql = `SELECT ?1 AS key, ${record} AS body, ${COLUMNS} FROM log_batches l ${WITH_TRACE} WHERE ${batch}`;
    const row = this.db.get<Row>(sql, key);
    return row && this.#toRecord(row);
  }

  #toRecord({ scope, body, trace_id, origin_key }: Row): LogRecord {
    const record = this.contents.unpack<LogRecord>(scope ?? NO_SCOPE, body);
    return { ...record, traceId: trace_id ?? undefined, origin: this.origins.get(origin_key) };
  }

  #toLine(row: Row, terms: Term[]): LogLine {
    const record = this.#toRecord(row);
    const { timeNs, severity, traceId, spanId, origin, body } = record;
    const allWords = () => [...textsOfLog(record)].join(" · ");
    const plain = typeof body === "object" ? undefined : excerptOf(toText(body), terms);
    const { excerpt } = plain && (plain.found > 0 || terms.length === 0) ? plain : excerptOf(allWords(), terms);
    const source = row.entity_id ?? serviceOf(origin);
    return { key: row.key, timeMs: toMs(timeNs), severity, source, traceId, spanId, excerpt };
  }
}
