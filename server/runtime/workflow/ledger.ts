import type { Area, Change } from "../../protocol/checkpoint.ts";
import type { Json } from "../../protocol/json.ts";

/** The items that `next` adds to `previous`, when both are lists and the rest is the same. */
export function appended(previous: unknown, next: unknown): unknown[] | undefined {
  if (!Array.isArray(previous) || !Array.isArray(next) || next.length < previous.length) return undefined;
  return previous.every((item, index) => Object.is(item, next[index])) ? next.slice(previous.length) : undefined;
}

/** A map of immutable values that knows what changed since the last checkpoint. */
export class Ledger<Value> {
  readonly #values: Map<string, Value>;
  /** For each key that was touched, what the last checkpoint holds. */
  readonly #saved = new Map<string, { value: Value } | undefined>();

  constructor(
    private readonly area: Area,
    private readonly encode: (value: Value) => Json,
    entries: Iterable<[string, Value]>,
  ) {
    this.#values = new Map(entries);
  }

  get values(): ReadonlyMap<string, Value> {
    return this.#values;
  }

  set(key: string, value: Value): void {
    this.#touch(key);
    this.#values.set(key, value);
  }

  delete(key: string): void {
    this.#touch(key);
    this.#values.delete(key);
  }

  changes(): Change[] {
    const { area } = this;
    return [...this.#saved].flatMap(([key, saved]): Change[] => {
      if (!this.#values.has(key)) return saved ? [{ area, key }] : [];
      const value = this.#values.get(key) as Value;
      if (saved && Object.is(saved.value, value)) return [];
      const added = appended(saved?.value, value);
      return [
        added ? { area, key, append: this.encode(added as Value) as Json[] } : { area, key, set: this.encode(value) },
      ];
    });
  }

  markSaved(): void {
    this.#saved.clear();
  }

  #touch(key: string): void {
    if (this.#saved.has(key)) return;
    this.#saved.set(key, this.#values.has(key) ? { value: this.#values.get(key) as Value } : undefined);
  }
}
