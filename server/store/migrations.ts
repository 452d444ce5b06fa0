import { INDEX_SCHEMA } from "./index-schema.ts";

/**
 * Entry N takes the database from format N to N + 1; `user_version` holds the format. A released entry never changes.
 * Free text is stored as JSON, because the driver cuts plain text at a NUL.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE conversations (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    entity_id TEXT,
    visitor TEXT,
    updated_at INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX conversations_by_entity ON conversations (entity_id, updated_at);
  CREATE INDEX conversations_by_time ON conversations (updated_at);

  CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    status TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX runs_by_conversation ON runs (conversation_id);
  CREATE INDEX runs_unfinished ON runs (status) WHERE status IN ('running', 'paused');

  -- A row is a batch of events; last_seq is the number of its last one.
  CREATE TABLE run_events (
    run_key INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    last_seq INTEGER NOT NULL,
    events TEXT NOT NULL,
    PRIMARY KEY (run_key, last_seq)
  ) WITHOUT ROWID;

  -- body is a list, of the checkpoints that arrived together.
  CREATE TABLE checkpoint_batches (
    key INTEGER PRIMARY KEY,
    run_key INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    body TEXT NOT NULL
  );
  CREATE INDEX checkpoints_by_run ON checkpoint_batches (run_key);

  -- The history that the next run of a conversation gets.
  CREATE TABLE messages (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    run_id TEXT,
    body TEXT NOT NULL
  );
  CREATE INDEX messages_by_conversation ON messages (conversation_id);

  CREATE TABLE traces (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    -- Where its content is kept: the conversation of the run that made it, else a name that ends in its own id.
    scope TEXT NOT NULL,
    service TEXT NOT NULL,
    run_id TEXT,
    entity_id TEXT,
    start_ms REAL NOT NULL,
    has_error INTEGER NOT NULL,
    -- Whether it has a span other than workflow.build.
    has_work INTEGER NOT NULL,
    -- Retention goes by arrival, and spares what is pinned.
    received_ms INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    -- Null until someone asks, and again whenever a span arrives.
    totals TEXT
  );
  CREATE INDEX traces_by_scope ON traces (scope);
  CREATE INDEX traces_without_work ON traces (key) WHERE NOT has_work;

  -- The other apps that have spans in a trace.
  CREATE TABLE trace_services (
    trace_key INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    service TEXT NOT NULL,
    PRIMARY KEY (trace_key, service)
  ) WITHOUT ROWID;
  CREATE INDEX trace_services_by_name ON trace_services (service);

  CREATE TABLE origins (key INTEGER PRIMARY KEY, body TEXT NOT NULL UNIQUE);

  -- See spans.ts. seq counts spans, and is that of the batch's last one: the cursor that tabs resume from.
  CREATE TABLE span_batches (
    seq INTEGER PRIMARY KEY,
    trace_key INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    -- Of the batch's one span, while that is open.
    open_id TEXT,
    origin_key INTEGER NOT NULL,
    -- A caller's traceparent can put several runs into one trace.
    run_id TEXT,
    -- The spans' ids with commas between them, then two JSON lists in the same order.
    ids TEXT NOT NULL,
    rows TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX span_batches_by_trace ON span_batches (trace_key, open_id);

  -- Links that leave their trace, so that they can be followed from the other end.
  CREATE TABLE outer_links (
    to_trace_id TEXT NOT NULL,
    to_span_id TEXT NOT NULL,
    trace_key INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    span_id TEXT NOT NULL,
    PRIMARY KEY (to_trace_id, to_span_id, trace_key, span_id)
  ) WITHOUT ROWID;
  CREATE INDEX outer_links_by_trace ON outer_links (trace_key);

  -- key counts log records, and is that of the batch's last one. severity is the highest.
  CREATE TABLE log_batches (
    key INTEGER PRIMARY KEY,
    size INTEGER NOT NULL,
    trace_key INTEGER REFERENCES traces ON DELETE CASCADE,
    run_id TEXT,
    severity INTEGER NOT NULL,
    received_ms INTEGER NOT NULL,
    -- Of a received record, so that one which is sent again is stored once.
    digest TEXT,
    origin_key INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX logs_by_trace ON log_batches (trace_key);
  CREATE INDEX loose_logs_by_run ON log_batches (run_id) WHERE trace_key IS NULL AND run_id IS NOT NULL;
  CREATE UNIQUE INDEX logs_by_digest ON log_batches (digest) WHERE digest IS NOT NULL;

  CREATE TABLE metric_series (
    key INTEGER PRIMARY KEY,
    service TEXT NOT NULL,
    name TEXT NOT NULL,
    origin_key INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (origin_key, body)
  );

  CREATE TABLE metric_points (
    series_key INTEGER NOT NULL REFERENCES metric_series ON DELETE CASCADE,
    time_ms REAL NOT NULL,
    start_ms REAL NOT NULL,
    received_ms INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (series_key, time_ms, start_ms)
  );

  CREATE TABLE workflow_definitions (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, body TEXT NOT NULL);

  CREATE TABLE price_overrides (model TEXT PRIMARY KEY, body TEXT NOT NULL);

  -- Long texts, and message lists as chains through previous_hash. See contents.ts.
  CREATE TABLE contents (
    scope TEXT NOT NULL,
    hash TEXT NOT NULL,
    previous_hash TEXT,
    body TEXT NOT NULL,
    UNIQUE (scope, hash)
  );
  ${INDEX_SCHEMA}`,
];
