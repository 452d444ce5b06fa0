import type { SpanRow } from "../trace/row.ts";
import { type Contents, NO_SCOPE } from "./contents.ts";
import type { Database } from "./database.ts";
import type { PackedLog } from "./logs.ts";
import type { Measurements } from "./measurements.ts";
import { type IndexedTrace, type Part, type Search, TRACE_WITH_RUN } from "./search.ts";
import type { PackedSpan } from "./spans.ts";

const BATCHES_PER_READ = 10;
const PAGES_PER_MERGE = 32;

interface Cursor {
  span_seq: number;
  log_key: number;
}

interface SpanBatch {
  seq: number;
  trace_key: number;
  open_id: string | null;
  rows: string;
  body: string;
}

interface LogBatch {
  key: number;
  trace_key: number | null;
  scope: string | null;
  body: string;
}

/** Derives the search index and the measurements from what is stored. Writers never wait for it: it follows a cursor. */
export class Indexer {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly search: Search,
    private readonly measurements: Measurements,
  ) {}

  /** Roughly how many spans and log records are not indexed yet. Zero is exact. */
  get behind(): number {
    const sql = `SELECT max(0, coalesce((SELECT max(seq) FROM span_batches), 0) - span_seq)
                      + max(0, coalesce((SELECT max(key) FROM log_batches), 0) - log_key) AS behind FROM index_cursor`;
    return this.db.get<{ behind: number }>(sql)?.behind ?? 0;
  }

  /** Changes whenever spans are indexed or traces are deleted. */
  get revision(): string {
    const sql = "SELECT span_seq || '.' || (SELECT count(*) FROM traces) AS revision FROM index_cursor";
    return this.db.get<{ revision: string }>(sql)?.revision ?? "";
  }

  /** Reads for about this long, and commits what it has read. */
  step(budgetMs: number): void {
    this.db.transaction(() => {
      const cursor = this.db.get<Cursor>("SELECT * FROM index_cursor") as Cursor;
      const startMs = performance.now();
      const logKey = this.#indexLogs(cursor.log_key, startMs + budgetMs / 2);
      const spanSeq = this.#indexSpans(cursor.span_seq, startMs + budgetMs);
      this.db.run("UPDATE index_cursor SET span_seq = ?, log_key = ?", spanSeq, logKey);
    });
  }

  get holdsErased(): boolean {
    return this.db.get("SELECT 1 FROM index_cursor WHERE holds_erased") !== undefined;
  }

  noteErased(): void {
    this.db.run("UPDATE index_cursor SET holds_erased = 1");
  }

  /** FTS5 only marks a document as deleted, and drops its words when it merges. This merges for about this long. */
  purge(budgetMs: number): void {
    const { db } = this;
    const untilMs = performance.now() + budgetMs;
    const changes = () => db.get<{ count: number }>("SELECT total_changes() AS count")?.count ?? 0;
    const merge = (table: string): boolean => {
      const before = changes();
      db.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', -${PAGES_PER_MERGE})`);
      return changes() - before > 1;
    };
    db.transaction(() => {
      while (merge("span_search") || merge("log_search")) if (performance.now() >= untilMs) return;
      db.run("UPDATE index_cursor SET holds_erased = 0");
    });
    if (!this.holdsErased) db.emptyLog();
  }

  #indexSpans(after: number, untilMs: number): number {
    const parts = new Map<number, Part>();
    const sql = "SELECT seq, trace_key, open_id, rows, body FROM span_batches WHERE seq > ? ORDER BY seq LIMIT ?";
    let last = after;
    for (const batch of this.#read<SpanBatch>(sql, () => last, untilMs)) {
      last = batch.seq;
      const part = parts.get(batch.trace_key) ?? this.search.openPart(this.#trace(batch.trace_key), last);
      parts.set(batch.trace_key, part);
      part.lastSeq = last;
      // It comes again, under a new seq, when it ends.
      if (batch.open_id) continue;
      for (const span of JSON.parse(batch.body) as PackedSpan[]) this.search.read(part, span);
      for (const row of JSON.parse(batch.rows) as SpanRow[]) this.measurements.add(part.trace, row);
    }
    // FTS5 starts a new segment whenever an id is lower than the one before.
    for (const part of [...parts.values()].sort((a, b) => a.id - b.id)) this.search.save(part);
    return last;
  }

  #indexLogs(after: number, untilMs: number): number {
    const sql = `SELECT l.key, trace_key, scope, body FROM log_batches l LEFT JOIN traces ON traces.key = trace_key
                 WHERE l.key > ? ORDER BY l.key LIMIT ?`;
    let last = after;
    for (const { key, trace_key, scope, body } of this.#read<LogBatch>(sql, () => last, untilMs)) {
      last = key;
      const logs = this.contents.unpack<PackedLog[]>(scope ?? NO_SCOPE, body);
      for (const [index, log] of logs.entries()) this.search.addLog(key - logs.length + 1 + index, trace_key, log);
    }
    return last;
  }

  /** Rows until there are no more or the time is up, and always at least one. */
  *#read<Row>(sql: string, cursor: () => number, untilMs: number): Generator<Row> {
    for (let rows: Row[] | undefined; !rows || rows.length === BATCHES_PER_READ; ) {
      rows = this.db.all<Row>(sql, cursor(), BATCHES_PER_READ);
      for (const row of rows) {
        yield row;
        if (performance.now() >= untilMs) return;
      }
    }
  }

  #trace(key: number): IndexedTrace {
    return this.db.get(`${TRACE_WITH_RUN} WHERE t.key = ?`, key) as IndexedTrace;
  }
}
