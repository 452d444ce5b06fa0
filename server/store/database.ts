import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { MIGRATIONS } from "./migrations.ts";

class StoreError extends Error {}

export type Value = string | number | null;

const ROWS_PER_INSERT = 16;
const BUSY_TIMEOUT_MS = 5000;

/** One SQLite file at the current format, with each statement prepared once. */
export class Database {
  /** Called after a rollback, so that caches can forget what was never written. */
  readonly onRollback: (() => void)[] = [];
  /** Called after a commit or a rollback. */
  readonly onEnd: (() => void)[] = [];
  readonly #db: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #inTransaction = false;

  constructor(
    private readonly file: string,
    migrations: readonly string[] = MIGRATIONS,
  ) {
    this.#db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    try {
      this.#migrate(file, migrations);
    } catch (error) {
      this.#db.close();
      throw explained(error, file);
    }
  }

  /** Returns the key of the inserted row. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Several rows to a statement, which halves the cost of each. `into` is the statement up to `VALUES`. */
  insertMany(into: string, rows: Value[][]): void {
    for (let at = 0; at < rows.length; at += ROWS_PER_INSERT) {
      const some = rows.slice(at, at + ROWS_PER_INSERT);
      const places = `(?${", ?".repeat(some[0].length - 1)})`;
      this.run(`${into} VALUES ${places}${`, ${places}`.repeat(some.length - 1)}`, ...([] as Value[]).concat(...some));
    }
  }

  /** For a statement that is run once, or whose work goes on past its first row. */
  exec(sql: string): void {
    this.#db.exec(sql);
  }

  get isInTransaction(): boolean {
    return this.#inTransaction;
  }

  /** An inner call joins the outer transaction. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    this.#inTransaction = true;
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } catch (error) {
      // A full disk has rolled back already.
      if (this.#db.isTransaction) this.run("ROLLBACK");
      for (const forget of this.onRollback) forget();
      throw explained(error, this.file);
    } finally {
      this.#inTransaction = false;
      for (const listener of this.onEnd) listener();
    }
  }

  /** Moves the write-ahead log, which holds earlier versions of pages, into the main file. */
  emptyLog(): void {
    try {
      this.#db.exec("PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch {
      // On a full disk the log stays, and the next start reads it.
    }
    this.#db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }

  close(): void {
    // The driver leaves the log behind, and people copy the main file alone.
    this.emptyLog();
    this.#db.close();
  }

  #prepare(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #migrate(file: string, migrations: readonly string[]): void {
    const format = this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    if (format > migrations.length) {
      throw new Error(
        `${file} was written by a newer agent-devui (format ${format}). Upgrade, or use another --data-dir.`,
      );
    }
    // With a write-ahead log, NORMAL keeps every commit through a killed process and stays consistent through a power cut.
    this.#db.exec(
      "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON",
    );
    // Trace ids are random, so a batch touches pages all over an index. A longer log writes each back less often.
    this.#db.exec("PRAGMA wal_autocheckpoint = 4000; PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY");
    // What is deleted is overwritten.
    this.#db.exec("PRAGMA secure_delete = ON");
    if (format === migrations.length) return;
    this.transaction(() =>
      this.#db.exec(`${migrations.slice(format).join(";")}; PRAGMA user_version = ${migrations.length}`),
    );
  }
}

/** Gives the failures that a user can mend their next step. Any other error stays as it is. */
function explained(error: unknown, file: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code !== "ERR_SQLITE_ERROR") return error;
  if (/not a database|malformed/.test(message)) {
    return new StoreError(
      `${file} is damaged and was left as it is. Restore it, move it away, or use another --data-dir.`,
      { cause: error },
    );
  }
  if (!/disk|readonly/.test(message)) return error;
  return new StoreError(
    `This could not be saved to ${file}: ${message}. Free some space on its disk; what was saved before is safe.`,
  );
}

/** Takes a lock that the system releases when this process ends, however it ends. Undefined when another holds it. */
export function tryLock(file: string): { release(): void } | undefined {
  const db = new DatabaseSync(file);
  try {
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return { release: () => db.close() };
  } catch (error) {
    db.close();
    if (/locked/.test((error as Error).message)) return undefined;
    throw error;
  }
}
