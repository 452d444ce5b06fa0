import type { Value } from "./database.ts";

/** A WHERE clause made of the filters that were given. Values are always bound, never written into the SQL. */
export class Conditions {
  readonly values: Value[] = [];
  readonly #clauses = ["1"];

  /** Does nothing when a value is undefined. */
  add(clause: string, ...values: (Value | undefined)[]): this {
    if (values.includes(undefined)) return this;
    this.#clauses.push(`(${clause})`);
    this.values.push(...(values as Value[]));
    return this;
  }

  get sql(): string {
    return this.#clauses.join(" AND ");
  }
}
