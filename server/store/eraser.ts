import type { Run } from "../protocol/run.ts";
import type { Contents } from "./contents.ts";
import type { Database } from "./database.ts";
import type { Indexer } from "./indexer.ts";
import type { RunStore } from "./runs.ts";
import type { Traces } from "./traces.ts";

/** A small index is rid of deleted words at once. A large one goes on while the server is idle. */
const PURGE_MS = 30;

/** Deletes what a person asks to have deleted, so that its words are in no table and no byte of the file. */
export class Eraser {
  constructor(
    private readonly db: Database,
    private readonly contents: Contents,
    private readonly runs: RunStore,
    private readonly traces: Traces,
    private readonly indexer: Indexer,
  ) {}

  /** With its runs and their traces. */
  conversation(id: string): void {
    this.#erase((scopes) => {
      const runs = this.runs.list(id, { limit: Number.MAX_SAFE_INTEGER - 1 }).items;
      const own = this.db.all<{ id: string }>("SELECT id FROM traces WHERE scope = ?", id);
      this.#removeRuns(runs, own, scopes.add(id));
      this.db.run("DELETE FROM conversations WHERE id = ?", id);
    });
  }

  run(run: Run): void {
    this.#erase((scopes) => this.#removeTurns([run], [], scopes));
  }

  /** Its runs hold the same words, so they go too. */
  trace(traceId: string): void {
    this.#erase((scopes) => this.#removeTurns(this.runs.inTrace(traceId), [{ id: traceId }], scopes));
  }

  /** Takes runs out of their conversations. One that is left empty goes too. */
  #removeTurns(runs: Run[], traces: { id: string }[], scopes: Set<string>): void {
    const { db } = this;
    const sql = "SELECT id FROM traces WHERE scope = ? AND run_id = ?";
    const own = runs.flatMap((run) => db.all<{ id: string }>(sql, run.conversationId, run.id));
    this.#removeRuns(runs, [...traces, ...own], scopes);
    for (const { id, conversationId } of runs) {
      scopes.add(conversationId);
      db.run("DELETE FROM messages WHERE conversation_id = ? AND run_id = ?", conversationId, id);
      const firstTitle = "SELECT body -> 'title' FROM runs WHERE conversation_id = ?1 ORDER BY key LIMIT 1";
      db.run(
        `UPDATE conversations SET body = json_set(body, '$.title', json(coalesce((${firstTitle}), '""'))) WHERE id = ?1`,
        conversationId,
      );
      db.run(
        `DELETE FROM conversations WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM runs WHERE conversation_id = ?1)
           AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation_id = ?1)`,
        conversationId,
      );
    }
  }

  /** `remove` names the scopes whose content it may have left unused. */
  #erase(remove: (scopes: Set<string>) => void): void {
    this.db.transaction(() => {
      const scopes = new Set<string>();
      remove(scopes);
      for (const scope of scopes) this.contents.removeUnused(scope);
      this.indexer.noteErased();
    });
    this.indexer.purge(PURGE_MS);
    if (this.indexer.holdsErased) this.db.emptyLog();
  }

  #removeRuns(runs: Run[], traces: { id: string }[], scopes: Set<string>): void {
    for (const { id } of runs) {
      this.db.run("DELETE FROM runs WHERE id = ?", id);
      this.db.run("DELETE FROM log_batches INDEXED BY loose_logs_by_run WHERE trace_key IS NULL AND run_id = ?", id);
    }
    for (const traceId of new Set([...traces.map(({ id }) => id), ...runs.flatMap((run) => run.traceId ?? [])]))
      this.#removeTrace(traceId, scopes);
  }

  /** A caller's `traceparent` can put other runs into the same trace. Their part and the caller's are stored afresh. */
  #removeTrace(traceId: string, scopes: Set<string>): void {
    const { db, traces } = this;
    const others = this.runs.inTrace(traceId);
    const owners = others.map(({ id, entityId, conversationId }) => ({ runId: id, entityId, conversationId }));
    const parts = (others.length > 0 ? [...owners, { runId: undefined }] : []).map((owner) => {
      const own = { runId: owner.runId ?? null };
      return { owner, signals: { spans: traces.spans(traceId, own), logs: traces.logs(traceId, own) } };
    });
    const sql = "DELETE FROM traces WHERE id = ? RETURNING scope, pinned";
    const [trace] = db.all<{ scope: string; pinned: number }>(sql, traceId);
    if (!trace) return;
    scopes.add(trace.scope);
    for (const { signals, owner } of parts) traces.add(signals, owner);
    if (parts.length > 0) db.run("UPDATE traces SET pinned = ? WHERE id = ?", trace.pinned, traceId);
  }
}
