import { toText } from "../protocol/json.ts";
import type { Page } from "../protocol/run.ts";
import type { LogFilter, LogLine } from "../trace/history.ts";
import { excerptOf, type Term, termsOf } from "../trace/search-text.ts";
import { type LogRecord, SEVERITY, serviceOf, toMs } from "../trace/span.ts";
import { Conditions } from "./conditions.ts";
import { type Contents, NO_SCOPE } from "./contents.ts";
import type { Database } from "./database.ts";
import { LOG_BITS } from "./index-schema.ts";
import type { Origins } from "./origins.ts";
import { toPage } from "./page.ts";
import { matchOf, textsOfLog } from "./search.ts";

const COLUMNS = "l.key, l.origin_key, l.body, t.id AS trace_id, t.scope, t.entity_id";
const WITH_TRACE = "LEFT JOIN traces t ON t.key = l.trace_key";
const ORIGINS_OF_SERVICE = `SELECT key FROM origins WHERE body ->> '$.resource."service.name"' = ?`;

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
    const key = isSearch ? "log_search.rowid" : "l.key";
    const where = new Conditions()
      .add("log_search MATCH ?", isSearch ? terms.map(matchOf).join(" AND ") : undefined)
      .add(isSearch ? `${key} < ? << ${LOG_BITS}` : `${key} < ?`, before)
      // A record without a severity counts as information.
      .add(`iif(l.severity = 0, ${SEVERITY.info}, l.severity) >= ?`, filter.severity)
      .add("l.trace_key = (SELECT key FROM traces WHERE id = ?)", filter.trace)
      .add("t.entity_id = ?", filter.entity)
      .add(`t.entity_id IS NULL AND l.origin_key IN (${ORIGINS_OF_SERVICE})`, filter.service);
    const source = isSearch ? `log_search CROSS JOIN logs l ON l.key = ${key} >> ${LOG_BITS}` : "logs l";
    const sql = `SELECT ${COLUMNS} FROM ${source} ${WITH_TRACE} WHERE ${where.sql} ORDER BY ${key} DESC LIMIT ?`;
    return toPage(this.db.all<Row>(sql, ...where.values, limit + 1), limit, (row) => this.#toLine(row, terms));
  }

  get(key: number): LogRecord | undefined {
    const row = this.db.get<Row>(`SELECT ${COLUMNS} FROM logs l ${WITH_TRACE} WHERE l.key = ?`, key);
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
