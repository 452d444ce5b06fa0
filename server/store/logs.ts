import { type LogRecord, SEVERITY } from "../trace/span.ts";
import { type Owner, type Selection, type TraceRef, toBatches } from "./batches.ts";
import { Conditions } from "./conditions.ts";
import { type Contents, hashOf, NO_SCOPE } from "./contents.ts";
import type { Database, Value } from "./database.ts";
import type { Origins } from "./origins.ts";

/** A log record as a batch holds it. */
export type PackedLog = Omit<LogRecord, "traceId" | "origin" | "safeBody">;

/** SQL for the record with some key: the batch `l` that holds it, and its JSON. */
export const logAt = (key: string) => ({
  batch: `l.key = (SELECT min(key) FROM log_batches WHERE key >= ${key}) AND l.key - l.size < ${key}`,
  record: `l.body -> printf('$[%d]', ${key} - (l.key - l.size + 1))`,
});

/** Our own log records are stored in batches. Received ones stand alone, so that one which comes again is known. */
export class Logs {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly origins: Origins,
  ) {}

  add(trace: TraceRef | undefined, logs: LogRecord[], { entityId, runId, seenLogs }: Owner): void {
    const isReceived = entityId === undefined;
    // Within one request, equal records are repeats that the app really wrote.
    const seen = seenLogs ?? new Map<string, number>();
    const digestOf = (identity: string) => {
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      return hashOf(`${seen.get(identity)} ${identity}`);
    };
    const receivedMs = Date.now();
    let key = this.db.get<{ key: number | null }>("SELECT max(key) AS key FROM log_batches")?.key ?? 0;
    const rows = toBatches(logs, () => isReceived).map((batch): Value[] => {
      key += batch.length;
      const originKey = this.origins.keyOf(batch[0].origin);
      const body = this.contents.pack(trace?.scope ?? NO_SCOPE, batch.map(withoutBatchFields));
      const digest = isReceived ? digestOf(`${trace?.id} ${originKey} ${body}`) : null;
      // A record without a severity counts as information.
      const severity = Math.max(...batch.map((log) => log.severity || SEVERITY.info));
      return [key, batch.length, trace?.key ?? null, runId ?? null, severity, receivedMs, digest, originKey, body];
    });
    this.db.insertMany("INSERT OR IGNORE INTO log_batches", rows);
  }

  read(trace: TraceRef, { runId, spanIds }: Selection = {}): LogRecord[] {
    const where = new Conditions()
      .add("trace_key = ?", trace.key)
      .add("run_id IS ?", runId)
      .add("instr(body, ?)", spanIds?.length === 1 ? spanIds[0] : undefined);
    const wanted = spanIds && new Set<string | undefined>(spanIds);
    const sql = `SELECT origin_key, body FROM log_batches WHERE ${where.sql} ORDER BY key`;
    return this.db.all<{ origin_key: number; body: string }>(sql, ...where.values).flatMap(({ origin_key, body }) => {
      const shared = { traceId: trace.id, origin: this.origins.get(origin_key) };
      return (JSON.parse(body) as PackedLog[])
        .filter((log) => wanted?.has(log.spanId) ?? true)
        .map((log) => Object.assign(this.contents.resolve(trace.scope, log), shared));
    });
  }
}

/** Spelled out for speed, as for spans. */
const withoutBatchFields = (log: LogRecord): { [Field in keyof Required<PackedLog>]: LogRecord[Field] } => ({
  spanId: log.spanId,
  timeNs: log.timeNs,
  severity: log.severity,
  eventName: log.eventName,
  body: log.body,
  attributes: log.attributes,
});
