import type { Signals } from "../trace/report.ts";
import { type SpanRow, toRow } from "../trace/row.ts";
import { type Span, serviceOf, toMs } from "../trace/span.ts";
import type { Owner, TraceRef } from "./batches.ts";
import type { Database, Value } from "./database.ts";
import type { Definitions } from "./definitions.ts";
import type { Logs } from "./logs.ts";
import type { RowBatch, Spans } from "./spans.ts";

type Header = [
  service: string,
  runId: string | null,
  entityId: string | null,
  startMs: number,
  hasError: number,
  hasWork: number,
];

/** Sorts spans and log records into their traces, and keeps what the table of traces says of them true. */
export class TraceWriter {
  constructor(
    private readonly db: Database,
    private readonly tables: { spans: Spans; logs: Logs },
    private readonly definitions: Definitions,
  ) {}

  add({ spans, logs }: Signals, owner: Owner): RowBatch[] {
    if (spans.length + logs.length === 0) return [];
    const byTrace = new Map<string | undefined, Signals>();
    const groupOf = (id: string | undefined) =>
      byTrace.get(id) ?? (byTrace.set(id, { spans: [], logs: [] }).get(id) as Signals);
    for (const span of spans) groupOf(span.traceId).spans.push(span);
    for (const log of logs) groupOf(log.traceId).logs.push(log);
    const batches: RowBatch[] = [];
    this.db.transaction(() => {
      for (const [traceId, signals] of byTrace) {
        const batch = traceId && this.#addToTrace(traceId, signals, owner);
        if (batch) batches.push(batch);
        if (!traceId) this.tables.logs.add(undefined, signals.logs, owner);
      }
    });
    return batches;
  }

  #addToTrace(id: string, signals: Signals, owner: Owner): RowBatch | undefined {
    const { entityId, runId, conversationId } = owner;
    const { db, tables } = this;
    const isReceived = entityId === undefined;
    const sql = "SELECT key, id, scope, service, run_id FROM traces WHERE id = ?";
    const known = db.get<TraceRef & { service: string; run_id: string | null }>(sql, id);
    // A run's spans and log records can come back, through a collector or a host app's exporter.
    const own = isReceived && known?.run_id ? tables.spans.idsOfRuns(known) : undefined;
    const spans = own ? signals.spans.filter(({ spanId }) => !own.has(spanId)) : signals.spans;
    // An app that a tool calls may log under the tool's span.
    const logs = own
      ? signals.logs.filter(({ spanId = "", origin }) => !own.has(spanId) || serviceOf(origin) !== known?.service)
      : signals.logs;
    if (spans.length + logs.length === 0) return undefined;

    const rows = spans.map(toRow);
    const root = spans.find((span) => !span.parentSpanId);
    const header: Header = [
      serviceOf((root ?? spans[0] ?? logs[0]).origin),
      runId ?? null,
      entityId ?? null,
      rows.reduce((least, row) => Math.min(least, row.startMs), rows[0]?.startMs ?? toMs(logs[0].timeNs)),
      Number(rows.some((row) => row.error)),
      Number(rows.some(isWork)),
    ];
    // The root usually comes last, and names the service.
    if (known) this.#update(known.key, header, root !== undefined);
    const trace = known ?? this.#create(id, header, conversationId);
    if (logs.length > 0) tables.logs.add(trace, logs, owner);
    if (spans.length === 0) return undefined;

    this.#noteRelations(trace, spans, isReceived);
    return tables.spans.add(trace, spans, rows, runId ?? null, known !== undefined && !isReceived);
  }

  #create(id: string, header: Header, conversationId?: string): TraceRef {
    // Scopes that sort by arrival fill the end of their indexes. Random ones would each rewrite a page.
    const scope = conversationId ?? `${Date.now()}-${id}`;
    const sql = `INSERT INTO traces (service, run_id, entity_id, start_ms, has_error, has_work, id, scope, received_ms)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
    return { key: this.db.run(sql, ...header, id, scope, Date.now()), id, scope };
  }

  /** Most batches change nothing, and then no page is written. */
  #update(key: number, header: Header, namesService: boolean): void {
    const columns = "service, run_id, entity_id, start_ms, has_error, has_work, totals";
    const values = `iif(?7, ?1, service), coalesce(run_id, ?2), coalesce(entity_id, ?3), min(start_ms, ?4),
                    has_error OR ?5, has_work OR ?6, NULL`;
    const sql = `UPDATE traces SET (${columns}) = (${values}) WHERE key = ?8 AND (${columns}) IS NOT (${values})`;
    this.db.run(sql, ...header, Number(namesService), key);
  }

  /** What leads to the trace from outside it: its workflows' definitions, its services and its links. */
  #noteRelations({ key, id }: TraceRef, spans: Span[], isReceived: boolean): void {
    const outerLinks: Value[][] = [];
    let origin: Span["origin"] | undefined;
    for (const span of spans) {
      this.definitions.learn(span);
      for (const link of span.links) {
        if (link.traceId !== id) outerLinks.push([link.traceId, link.spanId, key, span.spanId]);
      }
      if (!isReceived || span.origin === origin) continue;
      origin = span.origin;
      this.db.run("INSERT OR IGNORE INTO trace_services VALUES (?, ?)", key, serviceOf(origin));
    }
    this.db.insertMany("INSERT OR IGNORE INTO outer_links", outerLinks);
  }
}

/** Lists leave out a trace in which a workflow was only built. */
const isWork = (row: SpanRow): boolean => row.name !== "workflow.build";
