// Values as JSON and back, with nothing lost. `toJson` is for showing a value; this is for keeping it.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import type { Json, JsonObject } from "./json.ts";

const TAG = "$type";
const MAX_DEPTH = 200;

/** The value holds something that would not come back the same. */
export class UnstorableError extends TypeError {
  override name = "UnstorableError";
}

const tagged = (type: string, value: Json): JsonObject => ({ [TAG]: type, value });

/** Takes JSON data, undefined, every number, BigInt, Date, Map, Set, RegExp, URL and Uint8Array. */
export function encode(value: unknown): Json {
  return encodeAt(value, [], []);
}

function encodeAt(value: unknown, path: (string | number)[], ancestors: object[]): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined) return tagged("undefined", null);
  if (typeof value === "bigint") return tagged("BigInt", String(value));
  if (typeof value === "number") {
    if (Object.is(value, -0)) return tagged("Number", "-0");
    return Number.isFinite(value) ? value : tagged("Number", String(value));
  }
  const refuse = (what: string): never => {
    throw new UnstorableError(path.length > 0 ? `${what} at ${path.slice(0, 8).join(".")}` : what);
  };
  if (typeof value !== "object") return refuse(`a ${typeof value}`);
  if (ancestors.includes(value)) return refuse("a circular reference");
  if (ancestors.length >= MAX_DEPTH) return refuse(`nesting deeper than ${MAX_DEPTH}`);

  ancestors.push(value);
  const encoded = encodeObject(value, (item, key) => {
    path.push(key);
    const child = encodeAt(item, path, ancestors);
    path.pop();
    return child;
  });
  ancestors.pop();
  return encoded ?? refuse(`an instance of ${value.constructor?.name || "a class"}`);
}

function encodeObject(value: object, child: (item: unknown, key: string | number) => Json): Json | undefined {
  switch (Object.getPrototypeOf(value)) {
    case Array.prototype:
      return Array.from(value as unknown[], child);
    case null:
    case Object.prototype: {
      const entries = Object.entries(value).map(([key, item]) => [key, child(item, key)]);
      return TAG in value ? tagged("Object", entries) : Object.fromEntries(entries);
    }
    case Date.prototype:
      return tagged("Date", child((value as Date).getTime(), "time"));
    case Map.prototype:
      return tagged("Map", Array.from(value as Map<unknown, unknown>, child));
    case Set.prototype:
      return tagged("Set", Array.from(value as Set<unknown>, child));
    case RegExp.prototype:
      return tagged("RegExp", [(value as RegExp).source, (value as RegExp).flags]);
    case URL.prototype:
      return tagged("URL", String(value));
    case Uint8Array.prototype:
      return tagged("Uint8Array", toBase64(value as Uint8Array));
    default:
      return undefined;
  }
}

const decodeEntries = (entries: [string, Json][]) =>
  Object.fromEntries(entries.map(([key, item]) => [key, decode(item)]));

const DECODERS: Record<string, (value: never) => unknown> = {
  undefined: () => undefined,
  BigInt,
  Number,
  Object: decodeEntries,
  Date: (time: Json) => new Date(decode(time) as number),
  Map: (entries: Json) => new Map(decode(entries) as [unknown, unknown][]),
  Set: (items: Json) => new Set(decode(items) as unknown[]),
  RegExp: ([source, flags]: string[]) => new RegExp(source, flags),
  URL: (href: string) => new URL(href),
  Uint8Array: (text: string) => fromBase64(text),
};

/** Each call makes a fresh copy. */
export function decode(json: Json): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map(decode);
  return TAG in json ? DECODERS[json[TAG] as string](json.value as never) : decodeEntries(Object.entries(json));
}
