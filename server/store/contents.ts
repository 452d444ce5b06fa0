import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { isShallow, type Json, tryParse } from "../protocol/json.ts";
import type { Database } from "./database.ts";

const LONG_TEXT = 256;
const JUST_STORED = 8;
const MESSAGE_LISTS = new Set(["gen_ai.input.messages", "gen_ai.output.messages"]);

// A reference is a string that starts with NUL. Any real string that does is stored as a long text, so none is mistaken.
const TEXT_REFERENCE = "\0T";
const LIST_REFERENCE = "\0L";
const REFERENCE_IN_JSON = '"\\u0000';
const HASH_IN_JSON = /"\\u0000[TL]([\w-]{22})"/g;

const OF_RUNS = "WHERE run_key IN (SELECT key FROM runs WHERE conversation_id = ?1)";
const OF_TRACES = "WHERE trace_key IN (SELECT key FROM traces WHERE scope = ?1)";
/** Everything that may refer to a scope's content. */
const REFERRING_BODIES = `SELECT body FROM messages WHERE conversation_id = ?1
  UNION ALL SELECT events FROM run_events ${OF_RUNS} UNION ALL SELECT body FROM checkpoint_batches ${OF_RUNS}
  UNION ALL SELECT body FROM span_batches ${OF_TRACES} UNION ALL SELECT body FROM log_batches ${OF_TRACES}`;

/** For log records outside any trace. They are removed one by one, so each keeps its own text. */
export const NO_SCOPE = "";

export const hashOf = (text: string): string => hash("sha256", text, "base64url").slice(0, 22);

/**
 * Stores JSON so that repeated content takes space once per scope (a conversation, or a received trace). A long text is
 * kept under its hash. A message list is a chain, so a prompt costs only the messages that it adds to an earlier one.
 */
export class Contents {
  /** Each scope's longest recent list, without its closing bracket. The next prompt usually starts with it. */
  readonly #recentLists = new LRUCache<string, { prefix: string; hash: string }>({
    max: 200,
    maxSize: 32_000_000,
    sizeCalculation: ({ prefix }) => prefix.length,
  });
  /** The list that was read last. A trace's prompts are read in order, so the next usually starts with it. */
  #readList?: { scope: string; prefix: string; hash: string };

  /** The texts that this transaction has stored. One value is often in an event, a span and a checkpoint at once. */
  readonly #justStored: { scope: string; text: string; reference: string }[] = [];

  constructor(private readonly db: Database) {
    db.onEnd.push(() => this.#justStored.splice(0));
    db.onRollback.push(() => this.#recentLists.clear());
  }

  pack(scope: string, value: unknown): string {
    return JSON.stringify(this.#withReferences(scope, value, ""));
  }

  unpack<T>(scope: string, json: string): T {
    const value = JSON.parse(json);
    return json.includes(REFERENCE_IN_JSON) ? this.resolve(scope, value) : value;
  }

  /** Puts the content back into a packed value that has just been parsed. */
  resolve<T>(scope: string, value: T): T {
    if (typeof value === "string") return value[0] === "\0" ? (this.#textOf(scope, value) as T) : value;
    if (typeof value === "object") for (const name in value) value[name] = this.resolve(scope, value[name]);
    return value;
  }

  /**
   * What a packed value stands for: itself, a long text, or the messages of a list from the last backwards.
   * It stops at the first one in `seen`, and adds those that it gives.
   */
  *piecesOf(scope: string, value: Json, seen: Set<string>): Generator<Json> {
    if (typeof value !== "string" || value[0] !== "\0") {
      yield typeof value === "object" && value ? this.unpack<Json>(scope, JSON.stringify(value)) : value;
      return;
    }
    for (const body of this.#chain(scope, value.slice(TEXT_REFERENCE.length), seen))
      yield value.startsWith(TEXT_REFERENCE) ? JSON.parse(body) : this.unpack(scope, body);
  }

  /** Removes the content of a scope that nothing stored refers to. */
  removeUnused(scope: string): void {
    if (!this.db.get("SELECT 1 FROM contents WHERE scope = ?", scope)) return;
    const kept = new Set<string>();
    const pending = this.db.all<{ body: string }>(REFERRING_BODIES, scope).map(({ body }) => body);
    for (let json = pending.pop(); json !== undefined; json = pending.pop()) {
      for (const [, own] of json.matchAll(HASH_IN_JSON))
        for (const body of this.#chain(scope, own, kept)) pending.push(body);
    }
    this.#recentLists.delete(scope);
    this.#readList = undefined;
    this.#justStored.length = 0;
    const sql = "DELETE FROM contents WHERE scope = ? AND hash NOT IN (SELECT value FROM json_each(?))";
    this.db.run(sql, scope, JSON.stringify([...kept]));
  }

  *#chain(scope: string, last: string, seen: Set<string>): Generator<string> {
    for (let own: string | null = last; own !== null && !seen.has(own); ) {
      const sql = "SELECT previous_hash, body FROM contents WHERE scope = ? AND hash = ?";
      const link: { previous_hash: string | null; body: string } | undefined = this.db.get(sql, scope, own);
      if (!link) return;
      seen.add(own);
      yield link.body;
      own = link.previous_hash;
    }
  }

  /** Copies only the objects on the way to a replaced string. */
  #withReferences(scope: string, value: unknown, key: string): unknown {
    if (typeof value === "string") {
      if ((value.length < LONG_TEXT || scope === NO_SCOPE) && value[0] !== "\0") return value;
      return (MESSAGE_LISTS.has(key) && this.#storeList(scope, value)) || this.#storeText(scope, value);
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      let copy: unknown[] | undefined;
      for (let index = 0; index < value.length; index++) {
        const child = this.#withReferences(scope, value[index], "");
        if (child === value[index]) continue;
        copy ??= [...value];
        copy[index] = child;
      }
      return copy ?? value;
    }
    let copy: Record<string, unknown> | undefined;
    for (const name in value) {
      const given = (value as Record<string, unknown>)[name];
      // Most values are short texts and numbers, and need no call.
      if (typeof given === "string" ? given.length < LONG_TEXT && given[0] !== "\0" : typeof given !== "object")
        continue;
      const child = this.#withReferences(scope, given, name);
      if (child === given) continue;
      copy ??= { ...value };
      copy[name] = child;
    }
    return copy ?? value;
  }

  #storeText(scope: string, text: string): string {
    const known = this.#justStored.find((stored) => stored.text === text && stored.scope === scope);
    if (known) return known.reference;
    const reference = TEXT_REFERENCE + this.#store(scope, JSON.stringify(text));
    if (this.db.isInTransaction && this.#justStored.unshift({ scope, text, reference }) > JUST_STORED)
      this.#justStored.pop();
    return reference;
  }

  #store(scope: string, body: string, previousHash: string | null = null): string {
    const own = hashOf((previousHash ?? "") + body);
    this.db.run("INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?)", scope, own, previousHash, body);
    return own;
  }

  /** Undefined when the text could not be put together again exactly. */
  #storeList(scope: string, text: string): string | undefined {
    const recent = this.#recentLists.get(scope);
    const next = recent && text.startsWith(recent.prefix) ? text[recent.prefix.length] : undefined;
    if (recent && next === "]" && text.length === recent.prefix.length + 1) return LIST_REFERENCE + recent.hash;
    const base = next === "," ? recent : undefined;
    const rest = base ? `[${text.slice(base.prefix.length + 1)}` : text;

    const messages = tryParse(rest);
    if (!Array.isArray(messages) || messages.length === 0 || !isShallow(messages) || JSON.stringify(messages) !== rest)
      return undefined;
    let last = base?.hash ?? null;
    for (const message of messages) last = this.#store(scope, this.pack(scope, message), last);
    if (last && (!recent || text.length > recent.prefix.length))
      this.#recentLists.set(scope, { prefix: text.slice(0, -1), hash: last });
    return LIST_REFERENCE + last;
  }

  #textOf(scope: string, reference: string): string {
    const hash = reference.slice(TEXT_REFERENCE.length);
    const known = this.#readList?.scope === scope ? this.#readList : undefined;
    const chain = this.db.all<{ previous_hash: string | null; body: string }>(
      `WITH RECURSIVE chain (previous_hash, body) AS (
         SELECT previous_hash, body FROM contents WHERE scope = ?1 AND hash = ?2
         UNION ALL
         SELECT c.previous_hash, c.body FROM chain JOIN contents c ON c.scope = ?1 AND c.hash = chain.previous_hash
         WHERE c.hash IS NOT ?3
       ) SELECT previous_hash, body FROM chain`,
      scope,
      hash,
      known?.hash ?? null,
    );
    if (reference.startsWith(TEXT_REFERENCE)) return JSON.parse(chain[0].body);
    const added = JSON.stringify(chain.reverse().map(({ body }) => this.unpack(scope, body)));
    const text = known && chain[0]?.previous_hash === known.hash ? `${known.prefix},${added.slice(1)}` : added;
    // A lone message is a reply, which no later list starts with.
    if (text !== added || chain.length > 1) this.#readList = { scope, prefix: text.slice(0, -1), hash };
    return text;
  }
}
