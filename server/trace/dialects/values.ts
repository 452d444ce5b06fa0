// Tolerant readers, for values whose shape another program chose.
import { isObject, isShallow, type Json, type JsonObject, tryParse } from "../../protocol/json.ts";
import { type Attributes, numberAt } from "../span.ts";

export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
export const objectsOf = (value: Json | undefined): JsonObject[] => listOf(value).filter(isObject);

/** Text or a number. Empty text is nothing. */
export const textOf = (value: Json | undefined): string | undefined =>
  (typeof value === "string" && value) || (typeof value === "number" ? String(value) : undefined);

/** A value that may have been written as JSON text. Text that is not JSON, or nests too deep, stays text. */
export function jsonOf(value: Json | undefined): Json | undefined {
  const parsed = typeof value === "string" ? tryParse(value) : undefined;
  return parsed !== undefined && isShallow(parsed) ? parsed : value;
}

/** The count under the first of these keys that holds one. */
export function countAt(attributes: Attributes, ...keys: string[]): number | undefined {
  for (const key of keys) {
    const count = numberAt(attributes, key);
    if (count !== undefined && count >= 0) return count;
  }
  return undefined;
}

/** Reads `{prefix}.{i}.{rest}` as a list in the order of `i`, each item holding its `rest` keys. */
export function indexed(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, [string, Json][]>();
  for (const key in attributes) {
    const match = key.startsWith(prefix) && /^\.(\d+)\.(.+)$/s.exec(key.slice(prefix.length));
    if (!match) continue;
    const index = Number(match[1]);
    if (!items.has(index)) items.set(index, []);
    items.get(index)?.push([match[2], attributes[key]]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}
