import type { SpanRow } from "../trace/row.ts";
import type { Span } from "../trace/span.ts";
import { type Selection, type TraceRef, toBatches } from "./batches.ts";
import { Conditions } from "./conditions.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import type { Origins } from "./origins.ts";

/** Rows as they are stored and as they are sent to tabs. */
export interface RowBatch {
  traceId: string;
  cursor: number;
  /** A list in JSON. */
  rows: string;
}

/** A span as a batch holds it. */
export type PackedSpan = Omit<Span, "traceId" | "origin">;

const joinLists = (lists: string[]): string =>
  lists.length === 1 ? lists[0] : `[${lists.map((list) => list.slice(1, -1)).join()}]`;
const isOpen = (span: Span): boolean => span.endNs === undefined;

/**
 * Finished spans that arrive together are stored together, which costs a fraction of a table row each. A span that
 * comes again is stored again, and readers take the latest. An open span has a batch to itself, which its next state
 * replaces.
 */
export class Spans {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly origins: Origins,
  ) {}

  /** `rows` are those of the spans, in the same order. */
  add(trace: TraceRef, spans: Span[], rows: SpanRow[], runId: string | null, mayReplace: boolean): RowBatch {
    let taken = 0;
    let cursor = 0;
    const lists = toBatches(spans, isOpen).map((batch) => {
      const list = JSON.stringify(rows.slice(taken, taken + batch.length));
      taken += batch.length;
      cursor = this.db.run(
        "INSERT INTO span_batches VALUES (coalesce((SELECT max(seq) FROM span_batches), 0) + ?, ?, ?, ?, ?, ?, ?, ?)",
        batch.length,
        trace.key,
        isOpen(batch[0]) ? batch[0].spanId : null,
        this.origins.keyOf(batch[0].origin),
        runId,
        batch.map((span) => span.spanId).join(),
        list,
        this.contents.pack(trace.scope, batch.map(withoutBatchFields)),
      );
      return list;
    });
    if (mayReplace) {
      // Only now, so that no number is given out twice.
      const sql =
        "DELETE FROM span_batches WHERE trace_key = ? AND open_id IN (SELECT value FROM json_each(?)) AND +seq <= ?";
      this.db.run(sql, trace.key, JSON.stringify(spans.map((span) => span.spanId)), cursor - spans.length);
    }
    return { traceId: trace.id, cursor, rows: joinLists(lists) };
  }

  /** The rows that came after the cursor, in lists of about `size`. */
  rowsAfter({ key, id }: TraceRef, after: number, size: number): RowBatch[] {
    const stored = this.db.all<{ seq: number; count: number; rows: string }>(
      "SELECT seq, (length(ids) + 1) / 17 AS count, rows FROM span_batches WHERE trace_key = ? AND seq > ?",
      key,
      after,
    );
    const batches: RowBatch[] = [];
    const lists: string[] = [];
    let gathered = 0;
    // SQLite would copy every list to sort them.
    for (const batch of stored.sort((a, b) => a.seq - b.seq)) {
      lists.push(batch.rows);
      gathered += batch.count;
      if (gathered < size && batch !== stored.at(-1)) continue;
      batches.push({ traceId: id, cursor: batch.seq, rows: joinLists(lists.splice(0)) });
      gathered = 0;
    }
    return batches;
  }

  rows(trace: TraceRef, selection: Selection = {}): SpanRow[] {
    const rows: SpanRow[] = [];
    for (const { seq, places } of this.#locate(trace, selection)) {
      const stored = this.db.get<{ rows: string }>("SELECT rows FROM span_batches WHERE seq = ?", seq);
      const all: SpanRow[] = JSON.parse(stored?.rows ?? "");
      for (const place of places) rows.push(all[place]);
    }
    return rows;
  }

  /** In the order of their latest arrival. Content is loaded span by span, and others may write in between. */
  *read(trace: TraceRef, selection: Selection & { isOpen?: true } = {}): Generator<Span> {
    for (const { seq, places } of this.#locate(trace, selection)) {
      const sql = "SELECT origin_key, body FROM span_batches WHERE seq = ?";
      const stored = this.db.get<{ origin_key: number; body: string }>(sql, seq);
      if (!stored) continue;
      const packed: PackedSpan[] = JSON.parse(stored.body);
      const origin = this.origins.get(stored.origin_key);
      for (const place of places)
        yield Object.assign(this.contents.resolve(trace.scope, packed[place]), { traceId: trace.id, origin });
    }
  }

  idsOfRuns({ key }: TraceRef): Set<string> {
    const sql = "SELECT ids FROM span_batches WHERE trace_key = ? AND run_id NOT NULL";
    return new Set(this.db.all<{ ids: string }>(sql, key).flatMap(({ ids }) => ids.split(",")));
  }

  /** Where the latest state of each selected span is. */
  #locate({ key }: TraceRef, { runId, spanIds, isOpen }: Selection & { isOpen?: true }) {
    const where = new Conditions()
      .add("trace_key = ?", key)
      .add(isOpen ? "open_id NOT NULL" : "1")
      .add("run_id IS ?", runId)
      .add("instr(ids, ?)", spanIds?.length === 1 ? spanIds[0] : undefined);
    const sql = `SELECT seq, ids FROM span_batches WHERE ${where.sql} ORDER BY seq DESC`;
    const wanted = spanIds && new Set(spanIds);
    const seen = new Set<string>();
    const found: { seq: number; places: number[] }[] = [];
    for (const { seq, ids } of this.db.all<{ seq: number; ids: string }>(sql, ...where.values)) {
      const places: number[] = [];
      const list = ids.split(",");
      for (let place = list.length - 1; place >= 0; place--) {
        if (seen.has(list[place]) || (wanted && !wanted.has(list[place]))) continue;
        seen.add(list[place]);
        places.push(place);
      }
      if (places.length > 0) found.push({ seq, places: places.reverse() });
    }
    return found.reverse();
  }
}

/** Spelled out, since a spread costs several times as much. The type fails when a field is missing. */
const withoutBatchFields = (span: Span): { [Field in keyof Required<PackedSpan>]: Span[Field] } => ({
  spanId: span.spanId,
  parentSpanId: span.parentSpanId,
  name: span.name,
  kind: span.kind,
  startNs: span.startNs,
  endNs: span.endNs,
  status: span.status,
  attributes: span.attributes,
  events: span.events,
  links: span.links,
  traceState: span.traceState,
  flags: span.flags,
  exact: span.exact,
  droppedAttributesCount: span.droppedAttributesCount,
  droppedEventsCount: span.droppedEventsCount,
  droppedLinksCount: span.droppedLinksCount,
});
