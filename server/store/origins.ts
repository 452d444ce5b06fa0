import { LRUCache } from "lru-cache";
import type { Origin } from "../trace/span.ts";
import type { Database } from "./database.ts";

const SWEEP_STEP = 200;

/** Each resource and scope is stored once, and spans and log records hold its key. */
export class Origins {
  readonly #keysByBody = new LRUCache<string, number>({ max: 1000 });
  readonly #byKey = new LRUCache<number, Origin>({ max: 1000 });
  #sweepAt = SWEEP_STEP;
  #last?: { origin: Origin; key: number };

  constructor(private readonly db: Database) {
    db.onRollback.push(() => this.#forget());
  }

  /** Each start of an app may bring a new origin. This reads every span, so it waits until many have gathered. */
  removeUnused(): void {
    const count = () => this.db.get<{ count: number }>("SELECT count(*) AS count FROM origins")?.count ?? 0;
    if (count() < this.#sweepAt) return;
    this.db.run(`DELETE FROM origins WHERE key NOT IN
      (SELECT origin_key FROM span_batches UNION SELECT origin_key FROM log_batches UNION SELECT origin_key FROM metric_series)`);
    this.#forget();
    this.#sweepAt = 1.25 * count() + SWEEP_STEP;
  }

  #forget(): void {
    this.#keysByBody.clear();
    this.#byKey.clear();
    this.#last = undefined;
  }

  keyOf(origin: Origin): number {
    if (this.#last?.origin === origin) return this.#last.key;
    const body = JSON.stringify(origin);
    const key =
      this.#keysByBody.get(body) ??
      this.db.get<{ key: number }>("SELECT key FROM origins WHERE body = ?", body)?.key ??
      this.db.run("INSERT INTO origins (body) VALUES (?)", body);
    this.#keysByBody.set(body, key);
    this.#last = { origin, key };
    return key;
  }

  get(key: number): Origin {
    const origin: Origin =
      this.#byKey.get(key) ??
      JSON.parse(this.db.get<{ body: string }>("SELECT body FROM origins WHERE key = ?", key)?.body ?? "");
    this.#byKey.set(key, origin);
    return origin;
  }
}
