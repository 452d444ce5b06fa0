export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const MAX_DEPTH = 100;

/** Turns any value into JSON data and never throws. What JSON cannot hold becomes a label such as `[Circular]`. */
export function toJson(value: unknown): Json {
  return convert(value, { ancestors: [] }) ?? null;
}

export const stringify = (value: unknown): string => JSON.stringify(toJson(value));

/** Strings stay as they are, nothing becomes empty text, and everything else becomes JSON. */
export function toText(value: unknown): string {
  if (typeof value === "string") return value;
  return value === null || value === undefined ? "" : stringify(value);
}

/** Undefined when the text is not JSON. */
export function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** False when parsed JSON nests deeper than `MAX_DEPTH`, so that code which recurses over it stays safe. */
export function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((child) => isShallow(child, depth + 1));
}

interface Walk {
  ancestors: object[];
  /** Objects on a cycle are written once. The ways through records that all refer to each other are countless. */
  onCycles?: Set<object>;
}

function convert(value: unknown, walk: Walk): Json | undefined {
  switch (typeof value) {
    case "number":
      return Number.isFinite(value) ? value : `[${value}]`;
    case "bigint":
      return `[BigInt ${value}]`;
    case "symbol":
      return `[${value.toString()}]`;
    case "function":
      return `[Function ${value.name || "anonymous"}]`;
    case "object":
      break;
    default:
      return value as Json | undefined;
  }
  if (value === null) return null;
  const { ancestors } = walk;
  if (ancestors.includes(value)) {
    walk.onCycles ??= new Set();
    for (const member of ancestors.slice(ancestors.indexOf(value))) walk.onCycles.add(member);
  }
  if (walk.onCycles?.has(value)) return "[Circular]";
  if (ancestors.length >= MAX_DEPTH) return `[Nested deeper than ${MAX_DEPTH}]`;
  ancestors.push(value);
  try {
    return convertObject(value, (child) => convert(child, walk));
  } catch {
    return "[Unreadable object]"; // A getter, proxy or toJSON threw.
  } finally {
    ancestors.pop();
  }
}

function convertObject(value: object, child: (value: unknown) => Json | undefined): Json | undefined {
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
    return `[${value.constructor.name} of ${value.byteLength} bytes]`;
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return child(value.toJSON());
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
    return Array.from(value as Iterable<unknown>, (item) => child(item) ?? null);
  }
  if (value instanceof Error) return { name: value.name, message: value.message };
  if (value instanceof Promise || value instanceof RegExp) return String(value);
  const entries = Object.entries(value).map(([key, item]) => [key, child(item)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

/** Equality of JSON data. The order of keys does not count, nor a key that holds undefined. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!isSameJson(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** What a value costs beyond its text. */
const OVERHEAD = 16;

/** Roughly how many bytes data takes, in memory or as JSON. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return OVERHEAD + value.length;
  if (ArrayBuffer.isView(value)) return OVERHEAD + value.byteLength;
  let size = OVERHEAD;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (typeof value === "object") {
    for (const key in value) {
      const child: unknown = value[key as never];
      // A worker measures all that it sends, and most values are not worth a call.
      size += typeof child === "object" ? sizeOf(child) : OVERHEAD + (typeof child === "string" ? child.length : 0);
    }
  }
  return size;
}
