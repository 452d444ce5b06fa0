import type { RunEvent } from "../protocol/events.ts";
import type { Page, Run } from "../protocol/run.ts";
import type { SavedCheckpoint } from "../protocol/worker.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import { type PageOptions, toPage } from "./page.ts";

type RunRef = Pick<Run, "id" | "conversationId">;
type Row = { body: string };

const RUN_KEY = "(SELECT key FROM runs WHERE id = ?)";
const toRun = ({ body }: Row): Run => JSON.parse(body);

export class RunStore {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
  ) {}

  save(run: Run): void {
    this.db.run(
      `INSERT INTO runs (id, conversation_id, status, body) VALUES (?1, ?2, ?3, ?4)
       ON CONFLICT (id) DO UPDATE SET status = ?3, body = ?4`,
      run.id,
      run.conversationId,
      run.status,
      JSON.stringify(run),
    );
  }

  get(id: string): Run | undefined {
    const row = this.db.get<Row>("SELECT body FROM runs WHERE id = ?", id);
    return row && toRun(row);
  }

  /** The newest first. */
  list(conversationId: string, { before, limit }: PageOptions): Page<Run> {
    const rows = this.db.all<Row>(
      `SELECT body FROM runs WHERE conversation_id = ? AND key < coalesce(${RUN_KEY}, 1e18) ORDER BY key DESC LIMIT ?`,
      conversationId,
      before ?? null,
      limit + 1,
    );
    return toPage(rows, limit, toRun);
  }

  /** Across conversations, the newest first. `id` is the end of a run's id, or its trace's id. */
  search({ id, entityId, failed, limit }: { id?: string; entityId?: string; failed?: boolean; limit: number }): Run[] {
    const sql = `SELECT body FROM runs
                 WHERE (?1 IS NULL OR substr(id, -length(?1)) = ?1 OR body ->> 'traceId' = ?1)
                   AND (?2 IS NULL OR body ->> 'entityId' = ?2)
                   AND (NOT ?3 OR status IN ('failed', 'interrupted') OR body ->> 'hadErrors')
                 ORDER BY key DESC LIMIT ?4`;
    return this.db.all<Row>(sql, id ?? null, entityId ?? null, Number(failed ?? false), limit).map(toRun);
  }

  /** Those with spans in a trace, oldest first. */
  inTrace(traceId: string): Run[] {
    const sql = `SELECT body FROM runs WHERE id IN (
                   SELECT run_id FROM traces WHERE id = ?1
                   UNION SELECT run_id FROM span_batches WHERE trace_key = (SELECT key FROM traces WHERE id = ?1)
                 ) ORDER BY key`;
    return this.db.all<Row>(sql, traceId).map(toRun);
  }

  /** Runs that are running or paused, in one conversation or in all. */
  unfinished(conversationId?: string): Run[] {
    const sql = `SELECT body FROM runs INDEXED BY runs_unfinished
                 WHERE status IN ('running', 'paused') AND (?1 IS NULL OR conversation_id = ?1)`;
    return this.db.all<Row>(sql, conversationId ?? null).map(toRun);
  }

  appendEvents(run: RunRef, lastSeq: number, events: RunEvent[]): void {
    const packed = this.contents.pack(run.conversationId, events);
    this.db.run(`INSERT INTO run_events VALUES (${RUN_KEY}, ?, ?)`, run.id, lastSeq, packed);
  }

  /** The events numbered above `after`. */
  events(run: RunRef, after = 0): RunEvent[] {
    const sql = `SELECT last_seq, events FROM run_events WHERE run_key = ${RUN_KEY} AND last_seq > ? ORDER BY last_seq`;
    return this.db
      .all<{ last_seq: number; events: string }>(sql, run.id, after)
      .flatMap((row) => this.contents.unpack<RunEvent[]>(run.conversationId, row.events).slice(after - row.last_seq));
  }

  addCheckpoints(run: RunRef, checkpoints: SavedCheckpoint[]): void {
    if (checkpoints.length === 0) return;
    const packed = this.contents.pack(run.conversationId, checkpoints);
    this.db.run(`INSERT INTO checkpoint_batches (run_key, body) VALUES (${RUN_KEY}, ?)`, run.id, packed);
  }

  /** In the order in which they were taken. */
  checkpoints(run: RunRef): SavedCheckpoint[] {
    const sql = `SELECT body FROM checkpoint_batches WHERE run_key = ${RUN_KEY} ORDER BY key`;
    return this.db
      .all<Row>(sql, run.id)
      .flatMap(({ body }) => this.contents.unpack<SavedCheckpoint[]>(run.conversationId, body));
  }

  replaceCheckpoints(run: RunRef, checkpoints: SavedCheckpoint[]): void {
    this.db.transaction(() => {
      this.db.run(`DELETE FROM checkpoint_batches WHERE run_key = ${RUN_KEY}`, run.id);
      this.addCheckpoints(run, checkpoints);
    });
  }

  /** The runs that have a workflow's checkpoints, or the one with this id; oldest first. */
  withCheckpoints(conversationId: string, checkpointId?: string): Run[] {
    const sql = `SELECT body FROM runs r WHERE conversation_id = ?1 AND EXISTS (
                   SELECT 1 FROM checkpoint_batches b, json_each(b.body) c WHERE run_key = r.key
                     AND (?2 IS NULL OR c.value ->> 'id' = ?2) AND json_type(c.value, '$.body.queue') = 'array'
                 ) ORDER BY key`;
    return this.db.all<Row>(sql, conversationId, checkpointId ?? null).map(toRun);
  }

  checkpointTotals(conversationId: string): { count: number; latestSuperstep: number | null } {
    const sql = `SELECT count, (SELECT body ->> '$[#-1].superstep' FROM checkpoint_batches WHERE key = latest) AS latestSuperstep
                 FROM (SELECT total(json_array_length(c.body)) AS count, max(c.key) AS latest
                       FROM runs r JOIN checkpoint_batches c ON c.run_key = r.key WHERE conversation_id = ?)`;
    return this.db.all<ReturnType<RunStore["checkpointTotals"]>>(sql, conversationId)[0];
  }
}
