import { LRUCache } from "lru-cache";
import type { Json } from "../protocol/json.ts";
import type { TraceMatch } from "../trace/history.ts";
import { collectTexts, excerptOf, indexable, isSearched, type Term } from "../trace/search-text.ts";
import type { Attributes } from "../trace/span.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import { LOG_BITS, logIdOf, PART_BITS, TRACE_OF_LOG } from "./index-schema.ts";
import { logAt, type PackedLog } from "./logs.ts";
import type { PackedSpan } from "./spans.ts";

const PARTS_PER_TRACE = 2 ** PART_BITS;
const INSTRUCTIONS = "gen_ai.system_instructions";

export interface IndexedTrace {
  key: number;
  id: string;
  scope: string;
  service: string;
  entity_id: string | null;
  run_id: string | null;
  /** Of its run. The title is JSON. */
  title: string | null;
  origin: string | null;
}

/** The texts of some spans of one trace, on their way into the index. */
export interface Part {
  id: number;
  trace: IndexedTrace;
  firstSeq: number;
  lastSeq: number;
  texts: Set<string>;
  /** The hashes of the long texts and messages that have been read. */
  seen: Set<string>;
  /** An earlier turn of the conversation has the start of its prompts. */
  isLaterTurn: boolean;
}

/** A quoted phrase is the only FTS5 syntax that a query can reach, and words hold no quotes. */
export const matchOf = ({ words, isPrefix }: Term): string => `"${words.join(" ")}"${isPrefix ? "*" : ""}`;

/** Selects the keys of the traces that hold a term, which is bound twice. */
export const TRACES_WITH_TERM = `
  SELECT rowid >> ${PART_BITS} FROM span_search WHERE span_search MATCH ?
  UNION ALL SELECT ${TRACE_OF_LOG} FROM log_search WHERE log_search MATCH ?`;

export const TRACE_WITH_RUN = `
  SELECT t.key, t.id, t.scope, t.service, t.entity_id, t.run_id, r.body -> 'title' AS title, r.body ->> 'origin' AS origin
  FROM traces t LEFT JOIN runs r ON r.id = t.run_id`;

export const textsOfLog = ({ body, eventName, attributes }: PackedLog): Set<string> =>
  collectTexts([body, eventName ?? null, ...searchedValues(attributes).map(([, value]) => value)], new Set());

const searchedValues = (attributes: Attributes): [string, Json][] =>
  Object.entries(attributes).filter(([key, value]) => typeof value !== "number" && isSearched(key));

const documentOf = (texts: Set<string>): string => [...texts].map(indexable).join("\n");

/** Full-text search. The index holds words and their places, but no text. */
export class Search {
  /** By trace, so that the history which every prompt repeats is read once. */
  readonly #seen = new LRUCache<number, Set<string>>({ max: 200 });

  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
  ) {
    db.onRollback.push(() => this.#seen.clear());
  }

  openPart(trace: IndexedTrace, firstSeq: number): Part {
    const firstId = trace.key * PARTS_PER_TRACE;
    const sql = "SELECT max(id) AS id FROM search_parts WHERE id >= ? AND id < ?";
    const lastId = this.db.get<{ id: number | null }>(sql, firstId, firstId + PARTS_PER_TRACE)?.id ?? undefined;
    const seen = (lastId !== undefined && this.#seen.get(trace.key)) || new Set<string>();
    this.#seen.set(trace.key, seen);
    const names = [JSON.parse(trace.title ?? "null"), trace.id, trace.run_id, trace.entity_id ?? trace.service];
    const texts = new Set<string>(lastId === undefined ? names.filter(Boolean) : []);
    return { ...this.#partOf(trace), id: (lastId ?? firstId - 1) + 1, firstSeq, lastSeq: firstSeq, texts, seen };
  }

  read({ trace, texts, seen, isLaterTurn }: Omit<Part, "id" | "firstSeq" | "lastSeq">, span: PackedSpan): void {
    const { name, status, attributes, events } = span;
    const values: [string, Json][] = [
      // Instructions go last, so that an excerpt shows what is particular to this run.
      ...searchedValues(attributes).sort(([a], [b]) => Number(a === INSTRUCTIONS) - Number(b === INSTRUCTIONS)),
      ["message", status?.message ?? null],
      ["name", name],
      ...events.flatMap((event) => searchedValues({ name: event.name, ...event.attributes })),
    ];
    for (const [key, value] of values) {
      const endsAtReply = isLaterTurn && key === "gen_ai.input.messages";
      for (const piece of this.contents.piecesOf(trace.scope, value, seen)) {
        if (endsAtReply && (piece as { role?: unknown })?.role === "assistant") break;
        collectTexts(piece, texts);
      }
    }
  }

  save({ id, firstSeq, lastSeq, texts }: Part): void {
    this.db.run("INSERT INTO search_parts VALUES (?, ?, ?)", id, firstSeq, lastSeq);
    this.db.run("INSERT INTO span_search (rowid, words) VALUES (CAST(? AS INTEGER), ?)", id, documentOf(texts));
  }

  addLog(key: number, traceKey: number | null, log: PackedLog): void {
    const sql = `INSERT INTO log_search (rowid, words) VALUES (${logIdOf("?", "?")}, ?)`;
    this.db.run(sql, key, traceKey, documentOf(textsOfLog(log)));
  }

  /** Where a trace holds the terms. Only the spans and the log record that the index points to are read. */
  match(traceId: string, terms: Term[]): TraceMatch | undefined {
    const trace = this.db.get<IndexedTrace>(`${TRACE_WITH_RUN} WHERE t.id = ?`, traceId);
    if (!trace || terms.length === 0) return undefined;
    let best: (TraceMatch & { found: number }) | undefined;
    for (const { spanId, texts } of this.#candidates(trace, matchOf(terms[0]))) {
      for (const text of texts) {
        const match = excerptOf(text, terms);
        if (match.found > (best?.found ?? 0)) best = { spanId, ...match };
      }
      if (best?.found === terms.length) break;
    }
    return best && { spanId: best.spanId, excerpt: best.excerpt };
  }

  *#candidates(trace: IndexedTrace, match: string): Generator<{ spanId?: string; texts: Set<string> }> {
    const batches = this.db.all<{ body: string }>(
      `SELECT body FROM search_parts p CROSS JOIN span_batches NOT INDEXED ON seq BETWEEN first_seq AND last_seq
       WHERE trace_key = ?1 AND p.id = (
         SELECT rowid FROM span_search WHERE span_search MATCH ?2
           AND rowid >= ?1 << ${PART_BITS} AND rowid < (?1 + 1) << ${PART_BITS})`,
      trace.key,
      match,
    );
    const part = { ...this.#partOf(trace), seen: new Set<string>() };
    for (const { body } of batches) {
      for (const span of JSON.parse(body) as PackedSpan[]) {
        const texts = new Set<string>();
        this.read({ ...part, texts }, span);
        yield { spanId: span.spanId, texts };
      }
    }
    const { batch, record } = logAt("found");
    const stored = this.db.get<{ body: string }>(
      `SELECT ${record} AS body FROM (
         SELECT rowid >> ${LOG_BITS} AS found FROM log_search WHERE log_search MATCH ?2 AND ${TRACE_OF_LOG} = ?1
           AND rowid >= coalesce((SELECT key - size FROM log_batches WHERE trace_key = ?1 ORDER BY key), 0) << ${LOG_BITS}
           AND rowid < coalesce((SELECT max(key) + 1 FROM log_batches WHERE trace_key = ?1), 0) << ${LOG_BITS} LIMIT 1
       ) CROSS JOIN log_batches l ON ${batch}`,
      trace.key,
      match,
    );
    const log = stored && this.contents.unpack<PackedLog>(trace.scope, stored.body);
    if (log) yield { spanId: log.spanId, texts: textsOfLog(log) };
  }

  #partOf(trace: IndexedTrace): Pick<Part, "trace" | "isLaterTurn"> {
    const sql = "SELECT 1 FROM traces WHERE scope = ? AND key < ?";
    return {
      trace,
      isLaterTurn: !trace.scope.endsWith(trace.id) && this.db.get(sql, trace.scope, trace.key) !== undefined,
    };
  }
}
