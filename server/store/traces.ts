import type { Charge } from "../trace/charges.ts";
import type { SpanDetail } from "../trace/content.ts";
import type { OuterFollowers } from "../trace/links.ts";
import type { Signals } from "../trace/report.ts";
import type { SpanRow } from "../trace/row.ts";
import type { LogRecord, Span } from "../trace/span.ts";
import { storedTotalsOf, type TraceSummary } from "../trace/summary.ts";
import { buildTree } from "../trace/tree.ts";
import type { Owner, Selection, TraceRef } from "./batches.ts";
import type { Database } from "./database.ts";
import type { Logs } from "./logs.ts";
import type { RowBatch, Spans } from "./spans.ts";
import type { TraceWriter } from "./trace-writer.ts";

interface TraceRecord extends TraceRef {
  service: string;
  run_id: string | null;
  entity_id: string | null;
  pinned: number;
  totals: string | null;
}

/** Traces by their ids. One that is not stored reads as empty. */
export class Traces {
  constructor(
    private readonly db: Database,
    private readonly writer: TraceWriter,
    private readonly tables: { spans: Spans; logs: Logs },
  ) {}

  /** A span replaces an earlier one with its id. Returns the new rows of each trace. */
  add(signals: Signals, owner: Owner = {}): RowBatch[] {
    return this.writer.add(signals, owner);
  }

  /** The rows that changed after the cursor, in batches of about `size`. */
  rowsAfter(traceId: string, after: number, size: number): RowBatch[] {
    const trace = this.#find(traceId);
    return trace ? this.tables.spans.rowsAfter(trace, after, size) : [];
  }

  rows(traceId: string, selection?: Selection): SpanRow[] {
    const trace = this.#find(traceId);
    return trace ? this.tables.spans.rows(trace, selection) : [];
  }

  spans(traceId: string, selection?: Selection & { isOpen?: true }): Span[] {
    const trace = this.#find(traceId);
    return trace ? [...this.tables.spans.read(trace, selection)] : [];
  }

  logs(traceId: string, selection?: Selection): LogRecord[] {
    const trace = this.#find(traceId);
    return trace ? this.tables.logs.read(trace, selection) : [];
  }

  /** Spans with their log records, one at a time. */
  *details(traceId: string, selection?: Selection): Generator<SpanDetail> {
    const trace = this.#find(traceId);
    if (!trace) return;
    const logsBySpan = new Map<string | undefined, LogRecord[]>();
    for (const log of this.tables.logs.read(trace, selection)) {
      if (!logsBySpan.get(log.spanId)?.push(log)) logsBySpan.set(log.spanId, [log]);
    }
    for (const span of this.tables.spans.read(trace, selection))
      yield { span, logs: logsBySpan.get(span.spanId) ?? [] };
  }

  detail(traceId: string, spanId: string): SpanDetail | undefined {
    return this.details(traceId, { spanIds: [spanId] }).next().value;
  }

  summary(traceId: string): TraceSummary | undefined {
    const trace = this.#find(traceId);
    if (!trace) return undefined;
    const stored = trace.totals ?? JSON.stringify(storedTotalsOf(buildTree(this.tables.spans.rows(trace))));
    if (!trace.totals) this.db.run("UPDATE traces SET totals = ? WHERE key = ?", stored, trace.key);
    const { charges, ...totals } = JSON.parse(stored);
    return {
      ...totals,
      traceId,
      service: trace.service,
      runId: trace.run_id ?? undefined,
      entityId: trace.entity_id ?? undefined,
    };
  }

  /** Those stored by the last `summary`. None once the trace has grown. */
  charges(traceId: string): Charge[] {
    return JSON.parse(this.#find(traceId)?.totals ?? "{}").charges ?? [];
  }

  owner(traceId: string): { service: string; runId?: string; pinned: boolean } | undefined {
    const trace = this.#find(traceId);
    return trace && { service: trace.service, runId: trace.run_id ?? undefined, pinned: trace.pinned === 1 };
  }

  followers(traceId: string, spanId: string, limit: number): OuterFollowers {
    const where = "WHERE to_trace_id = ? AND to_span_id = ?";
    const sql = `SELECT t.id, span_id FROM outer_links JOIN traces t ON t.key = trace_key ${where}
                 ORDER BY trace_key DESC LIMIT ?`;
    const links = this.db.all<{ id: string; span_id: string }>(sql, traceId, spanId, limit);
    return {
      items: links.map(({ id, span_id }) => ({ traceId: id, row: this.rows(id, { spanIds: [span_id] })[0] })),
      count: this.db.get<{ n: number }>(`SELECT count(*) AS n FROM outer_links ${where}`, traceId, spanId)?.n ?? 0,
    };
  }

  #find(traceId: string): TraceRecord | undefined {
    return this.db.get("SELECT * FROM traces WHERE id = ?", traceId);
  }
}
