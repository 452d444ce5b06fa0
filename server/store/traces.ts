import type { SpanDetail } from "../trace/content.ts";
import type { OuterFollowers } from "../trace/links.ts";
import type { Signals } from "../trace/report.ts";
import { type SpanRow, toRow } from "../trace/row.ts";
import { type LogRecord, type Origin, type Span, serviceOf, toMs } from "../trace/span.ts";
import { type TraceSummary, totalsOf } from "../trace/summary.ts";
import { buildTree } from "../trace/tree.ts";
import { type Contents, hashOf, NO_SCOPE } from "./contents.ts";
import type { Database, Value } from "./database.ts";
import type { Definitions } from "./definitions.ts";
import type { Origins } from "./origins.ts";

/** Whose telemetry a batch is. Empty for what other apps send. */
export interface Owner {
  entityId?: string;
  runId?: string;
  conversationId?: string;
}

/** Rows as JSON text, as they are stored and as they are sent to tabs. */
export interface RowBatch {
  traceId: string;
  cursor: number;
  rows: string[];
}

interface TraceRecord {
  key: number;
  id: string;
  scope: string;
  service: string;
  run_id: string | null;
  entity_id: string | null;
  pinned: number;
  totals: string | null;
}

type KnownTrace = Pick<TraceRecord, "key" | "scope" | "run_id">;
type Stored = { origin_key: number; body: string };

export class Traces {
  #seq = 0;

  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly origins: Origins,
    private readonly definitions: Definitions,
  ) {}

  /** A span replaces an earlier one with its id. Returns the new rows of each trace. */
  add({ spans, logs }: Signals, owner: Owner = {}): RowBatch[] {
    const byTrace = new Map<string | undefined, Signals>();
    const groupOf = (id: string | undefined) =>
      byTrace.get(id) ?? (byTrace.set(id, { spans: [], logs: [] }).get(id) as Signals);
    for (const span of spans) groupOf(span.traceId).spans.push(span);
    for (const log of logs) groupOf(log.traceId).logs.push(log);
    if (byTrace.size === 0) return [];
    return this.db.transaction(() => {
      // `devui run` writes from another process.
      this.#seq = Math.max(
        this.#seq,
        this.db.get<{ seq: number | null }>("SELECT max(seq) AS seq FROM spans")?.seq ?? 0,
      );
      const records: Value[][] = [];
      const batches = [...byTrace].flatMap(([traceId, group]) => this.#addToTrace(traceId, group, owner, records));
      this.db.insertMany("INSERT OR REPLACE INTO spans", records);
      return batches;
    });
  }

  /** The rows that changed after the cursor, in batches of at most `size`. */
  rowsAfter(traceId: string, after: number, size: number): RowBatch[] {
    const sql =
      "SELECT seq, row FROM spans WHERE trace_key = (SELECT key FROM traces WHERE id = ?) AND seq > ? ORDER BY seq";
    const stored = this.db.all<{ seq: number; row: string }>(sql, traceId, after);
    return Array.from({ length: Math.ceil(stored.length / size) }, (_, index) => {
      const batch = stored.slice(index * size, (index + 1) * size);
      return { traceId, cursor: batch[batch.length - 1].seq, rows: batch.map(({ row }) => row) };
    });
  }

  rows(traceId: string): SpanRow[] {
    const sql = "SELECT row FROM spans WHERE trace_key = (SELECT key FROM traces WHERE id = ?) ORDER BY seq";
    return this.db.all<{ row: string }>(sql, traceId).map(({ row }) => JSON.parse(row));
  }

  summary(traceId: string): TraceSummary | undefined {
    const trace = this.#find(traceId);
    if (!trace) return undefined;
    const totals = trace.totals ? JSON.parse(trace.totals) : totalsOf(buildTree(this.rows(traceId)));
    if (!trace.totals) this.db.run("UPDATE traces SET totals = ? WHERE key = ?", JSON.stringify(totals), trace.key);
    return {
      ...totals,
      traceId,
      service: trace.service,
      runId: trace.run_id ?? undefined,
      entityId: trace.entity_id ?? undefined,
    };
  }

  owner(traceId: string): { service: string; runId?: string; pinned: boolean } | undefined {
    const trace = this.#find(traceId);
    return trace && { service: trace.service, runId: trace.run_id ?? undefined, pinned: trace.pinned === 1 };
  }

  spans(traceId: string): Span[] {
    return this.#read(traceId, "spans", "1 ORDER BY seq");
  }

  openSpans(traceId: string, runId: string): Span[] {
    return this.#read(traceId, "spans", "is_open AND run_id = ? ORDER BY seq", runId);
  }

  spansOf(traceId: string, runId: string | undefined): Span[] {
    return this.#read(traceId, "spans", "run_id IS ? ORDER BY seq", runId ?? null);
  }

  /** One run's part of a trace. Without a run, what other apps sent. */
  signalsOf(traceId: string, runId: string | undefined): Signals {
    const logs = this.#read<LogRecord>(traceId, "logs", "run_id IS ? ORDER BY key", runId ?? null);
    return { spans: this.spansOf(traceId, runId), logs };
  }

  logs(traceId: string): LogRecord[] {
    return this.#read(traceId, "logs", "1 ORDER BY key");
  }

  span(traceId: string, spanId: string): Span | undefined {
    return this.#read<Span>(traceId, "spans", "id = ?", spanId)[0];
  }

  detail(traceId: string, spanId: string): SpanDetail | undefined {
    const span = this.span(traceId, spanId);
    return span && { span, logs: this.#read(traceId, "logs", "span_id = ? ORDER BY key", spanId) };
  }

  followers(traceId: string, spanId: string, limit: number): OuterFollowers {
    const where = "WHERE to_trace_id = ? AND to_span_id = ?";
    const sql = `SELECT t.id, row FROM outer_links l JOIN traces t ON t.key = l.trace_key
                 JOIN spans s ON s.trace_key = l.trace_key AND s.id = l.span_id ${where} ORDER BY l.trace_key DESC LIMIT ?`;
    const stored = this.db.all<{ id: string; row: string }>(sql, traceId, spanId, limit);
    return {
      items: stored.map(({ id, row }) => ({ traceId: id, row: JSON.parse(row) })),
      count: this.db.get<{ n: number }>(`SELECT count(*) AS n FROM outer_links ${where}`, traceId, spanId)?.n ?? 0,
    };
  }

  #find(traceId: string): TraceRecord | undefined {
    return this.db.get("SELECT * FROM traces WHERE id = ?", traceId);
  }

  #read<T>(traceId: string, table: "spans" | "logs", condition: string, ...values: Value[]): T[] {
    const trace = this.#find(traceId);
    if (!trace) return [];
    return this.db
      .all<Stored>(`SELECT origin_key, body FROM ${table} WHERE trace_key = ? AND ${condition}`, trace.key, ...values)
      .map((row) => ({
        ...this.contents.unpack<T>(trace.scope, row.body),
        traceId,
        origin: this.origins.get(row.origin_key),
      }));
  }

  /** Adds the spans to `records`, for the caller to insert. */
  #addToTrace(traceId: string | undefined, signals: Signals, owner: Owner, records: Value[][]): RowBatch[] {
    const { logs } = signals;
    const isReceived = owner.entityId === undefined;
    const known = this.db.get<KnownTrace>("SELECT key, scope, run_id FROM traces WHERE id = ?", traceId ?? null);
    const spans = isReceived && known?.run_id ? this.#withoutOwn(known.key, signals.spans) : signals.spans;
    if (spans.length + logs.length === 0) return [];
    const rows = spans.map(toRow);
    const root = spans.find((span) => !span.parentSpanId);
    const { origin } = root ?? spans[0] ?? logs[0];
    const trace = traceId ? this.#touch(traceId, known, rows, logs, origin, owner) : undefined;
    const scope = trace?.scope ?? NO_SCOPE;

    this.#addLogs(logs, trace?.key, scope, owner);
    if (!traceId || !trace || rows.length === 0) return [];

    for (const span of spans) this.definitions.learn(span);
    for (const service of new Set(isReceived ? spans.map(({ origin }) => serviceOf(origin)) : []))
      this.db.run("INSERT OR IGNORE INTO trace_services VALUES (?, ?)", trace.key, service);

    const outerLinks = spans.flatMap(({ spanId, links }) =>
      links.filter((link) => link.traceId !== traceId).map((link) => [link.traceId, link.spanId, trace.key, spanId]),
    );
    this.db.insertMany("INSERT OR IGNORE INTO outer_links", outerLinks);

    const texts = rows.map((row) => JSON.stringify(row));
    spans.forEach((span, index) => {
      records.push([
        ++this.#seq,
        trace.key,
        span.spanId,
        Number(span.endNs === undefined),
        this.origins.keyOf(span.origin),
        owner.runId ?? null,
        texts[index],
        this.contents.pack(scope, { ...span, traceId: undefined, origin: undefined }),
      ]);
    });
    return [{ traceId, cursor: this.#seq, rows: texts }];
  }

  /** A run's spans can come back without their content, through a collector or a host app's exporter. */
  #withoutOwn(traceKey: number, spans: Span[]): Span[] {
    const sql = "SELECT 1 FROM spans WHERE trace_key = ? AND id = ? AND run_id NOT NULL";
    return spans.filter(({ spanId }) => !this.db.get(sql, traceKey, spanId));
  }

  #addLogs(logs: LogRecord[], traceKey: number | undefined, scope: string, { entityId, runId }: Owner): void {
    // Within one batch, equal records are repeats that the app really wrote.
    const seen = new Map<string, number>();
    const digestOf = (identity: string) => {
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      return hashOf(`${seen.get(identity)} ${identity}`);
    };
    const receivedMs = Date.now();
    const records = logs.map((log): Value[] => {
      const originKey = this.origins.keyOf(log.origin);
      const body = this.contents.pack(scope, { ...log, traceId: undefined, safeBody: undefined, origin: undefined });
      const digest = entityId === undefined ? digestOf(`${log.traceId} ${originKey} ${body}`) : null;
      return [traceKey ?? null, log.spanId ?? null, runId ?? null, log.severity, receivedMs, digest, originKey, body];
    });
    this.db.insertMany(
      "INSERT OR IGNORE INTO logs (trace_key, span_id, run_id, severity, received_ms, digest, origin_key, body)",
      records,
    );
  }

  #touch(
    traceId: string,
    known: KnownTrace | undefined,
    rows: SpanRow[],
    logs: LogRecord[],
    origin: Origin,
    owner: Owner,
  ) {
    const startMs = rows.reduce((least, row) => Math.min(least, row.startMs), rows[0]?.startMs ?? toMs(logs[0].timeNs));
    const { runId = null, entityId = null, conversationId } = owner;
    const values = [serviceOf(origin), runId, entityId, startMs, Number(rows.some((row) => row.error))];
    if (!known) {
      // Scopes that sort by arrival fill the end of their indexes. Random ones would each rewrite a page.
      const scope = conversationId ?? `${Date.now()}-${traceId}`;
      const sql = `INSERT INTO traces (service, run_id, entity_id, start_ms, has_error, id, scope, received_ms)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
      return { key: this.db.run(sql, ...values, traceId, scope, Date.now()), scope };
    }
    this.db.run(
      `UPDATE traces SET service = iif(?6, ?1, service), run_id = coalesce(run_id, ?2), entity_id = coalesce(entity_id, ?3),
         start_ms = min(start_ms, ?4), has_error = has_error OR ?5, totals = NULL WHERE key = ?7`,
      ...values,
      // The root usually comes last, and names the service.
      Number(rows.some((row) => !row.parentId)),
      known.key,
    );
    return known;
  }
}
