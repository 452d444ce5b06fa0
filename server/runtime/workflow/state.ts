import { encode, UnstorableError } from "../../protocol/codec.ts";
import type { Undeclared } from "./executor.ts";
import { appended, type Ledger } from "./ledger.ts";

export const FROZEN_HINT = "Values in ctx.state are frozen: make a changed copy and pass it to set().";

/**
 * Values by key, for one run. `set` freezes a value, so a change in place throws instead of going missing from the
 * next checkpoint, and a checkpoint never has to look at what was not set.
 */
export class State {
  readonly #ledger: Ledger<unknown>;
  readonly #prefix: string;
  readonly #mayWrite: () => boolean;

  constructor(ledger: Ledger<unknown>, prefix: string, mayWrite: () => boolean) {
    this.#ledger = ledger;
    this.#prefix = prefix;
    this.#mayWrite = mayWrite;
  }

  get<Value = Undeclared>(key: string): Value | undefined;
  get<Value>(key: string, fallback: Value): Value;
  get(key: string, fallback?: unknown): unknown {
    // The fallback is frozen too, or a change to it would be lost without a word.
    return this.has(key) ? this.#ledger.values.get(this.#prefix + key) : lock(key, fallback);
  }

  has(key: string): boolean {
    return this.#ledger.values.has(this.#prefix + key);
  }

  /** In alphabetical order. */
  keys(): string[] {
    const own = [...this.#ledger.values.keys()].filter((key) => key.startsWith(this.#prefix));
    return own.map((key) => key.slice(this.#prefix.length)).sort();
  }

  set(key: string, value: unknown): void {
    if (!this.#mayWrite()) return;
    lock(key, appended(this.get(key), value) ?? value);
    this.#ledger.set(this.#prefix + key, Array.isArray(value) ? Object.freeze(value) : value);
  }

  delete(key: string): void {
    if (this.#mayWrite()) this.#ledger.delete(this.#prefix + key);
  }
}

function lock(key: string, value: unknown): unknown {
  try {
    encode(value);
    return freeze(value);
  } catch (error) {
    if (!(error instanceof UnstorableError)) throw error;
    throw new UnstorableError(
      `The state "${key}" cannot hold ${error.message}. Use JSON data, Date, Map, Set or BigInt.`,
    );
  }
}

const MUTATORS = new Map<unknown, string[]>([
  [Map, ["set", "delete", "clear"]],
  [Set, ["add", "delete", "clear"]],
  [Date, Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith("set"))],
]);

function refuseChange(): never {
  throw new TypeError(FROZEN_HINT);
}

export function freeze<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || value instanceof RegExp) return value;
  if (value instanceof Uint8Array || value instanceof URL) {
    throw new UnstorableError(`a ${value.constructor.name}, which cannot be frozen`);
  }
  const isCollection = value instanceof Map || value instanceof Set;
  for (const item of isCollection ? value : Object.values(value)) freeze(item);
  // Object.freeze does not reach what these keep inside.
  for (const name of (Object.isExtensible(value) && MUTATORS.get(value.constructor)) || []) {
    Object.defineProperty(value, name, { value: refuseChange });
  }
  return Object.freeze(value);
}
