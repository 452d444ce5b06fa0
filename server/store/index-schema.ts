/** A search part's id is its trace's key, shifted by this many bits, plus its number within the trace. */
export const PART_BITS = 24;

/** A log record's id in the index is its key, shifted by this many bits, plus its trace's key. So no search needs a join. */
export const LOG_BITS = 30;
export const TRACE_OF_LOG = `log_search.rowid & ${2 ** LOG_BITS - 1}`;
export const logIdOf = (key: string, traceKey: string): string =>
  `(CAST(${key} AS INTEGER) << ${LOG_BITS}) + coalesce(CAST(${traceKey} AS INTEGER), 0)`;

const PARTS_OF_OLD_TRACE = `id BETWEEN old.key << ${PART_BITS} AND ((old.key + 1) << ${PART_BITS}) - 1`;
const WORDS_ONLY = "content = '', contentless_delete = 1, tokenize = 'ascii'";

/** The tables that are derived from spans and log records. Their rows go with their trace, whoever deletes it. */
export const INDEX_SCHEMA = `
  CREATE INDEX traces_by_start ON traces (start_ms, id);

  -- The last span and the last log record that are indexed, and whether words that a person deleted may be left.
  CREATE TABLE index_cursor (span_seq INTEGER NOT NULL, log_key INTEGER NOT NULL, holds_erased INTEGER NOT NULL);
  INSERT INTO index_cursor VALUES (0, 0, 0);

  -- The spans of one trace that were indexed together are one document.
  CREATE TABLE search_parts (id INTEGER PRIMARY KEY, first_seq INTEGER NOT NULL, last_seq INTEGER NOT NULL);
  CREATE VIRTUAL TABLE span_search USING fts5 (words, ${WORDS_ONLY});
  CREATE VIRTUAL TABLE log_search USING fts5 (words, ${WORDS_ONLY});

  -- source and name are JSON. The name is that of a model, tool, workflow or executor, or a delivery status.
  CREATE TABLE measured_series (
    key INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (kind, source, name)
  );

  -- Clustered as charts read it. A figure is null where it is unknown, or where a span inside this one reports it.
  CREATE TABLE measurements (
    series_key INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    trace_key INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    span_id TEXT NOT NULL,
    parent_id TEXT,
    failed INTEGER NOT NULL,
    duration_us INTEGER,
    first_chunk_us INTEGER,
    input_tokens INTEGER,
    output_tokens INTEGER,
    PRIMARY KEY (series_key, at_ms, trace_key, span_id),
    UNIQUE (trace_key, span_id)
  ) WITHOUT ROWID;
  CREATE INDEX measurements_by_parent ON measurements (trace_key, parent_id) WHERE parent_id IS NOT NULL;

  -- Keys are used again after the newest rows are deleted, so the cursor steps back with them.
  CREATE TRIGGER unindex_trace AFTER DELETE ON traces BEGIN
    DELETE FROM span_search WHERE rowid IN (SELECT id FROM search_parts WHERE ${PARTS_OF_OLD_TRACE});
    DELETE FROM search_parts WHERE ${PARTS_OF_OLD_TRACE};
    UPDATE index_cursor SET span_seq = min(span_seq, coalesce((SELECT max(seq) FROM span_batches), 0));
  END;
  CREATE TRIGGER unindex_log AFTER DELETE ON log_batches WHEN old.key <= (SELECT log_key FROM index_cursor) BEGIN
    DELETE FROM log_search WHERE rowid IN (SELECT ${logIdOf("old.key - r.key", "old.trace_key")} FROM json_each(old.body) r);
    UPDATE index_cursor SET log_key = min(log_key, coalesce((SELECT max(key) FROM log_batches), 0));
  END
`;
