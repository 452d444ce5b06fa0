import { LRUCache } from "lru-cache";
import type { Origin } from "../trace/span.ts";
import type { Database } from "./database.ts";

/** Each resource and scope is stored once, and spans and log records hold its key. */
export class Origins {
  readonly #keysByBody = new LRUCache<string, number>({ max: 1000 });
  readonly #byKey = new LRUCache<number, Origin>({ max: 1000 });
  #last?: { origin: Origin; key: number };

  constructor(private readonly db: Database) {
    db.onRollback.push(() => {
      this.#keysByBody.clear();
      this.#byKey.clear();
      this.#last = undefined;
    });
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
