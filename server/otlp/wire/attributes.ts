// OTLP's typed values as plain JSON, and back.
import { isObject, type Json, type JsonObject } from "../../protocol/json.ts";
import type { Attributes, WireDetails } from "../../trace/span.ts";
import { MAX_NESTING } from "../limits.ts";
import { doubleOf, InvalidItem, integerOf, listOf, messageOf, smallOf, textOf, type Wire } from "./fields.ts";

/** Set by `readValue` when it meets a type that plain JSON does not tell. */
let isLossy = false;

const isSet = (value: unknown): boolean => value !== undefined && value !== null;
const valuesOf = (holder: unknown): unknown[] => listOf(messageOf(holder, "a value").values, "values");

/** An attribute may be called `__proto__`. */
function put(target: Attributes, key: string, value: Json): void {
  if (key === "__proto__")
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  else target[key] = value;
}

export function readValue(given: unknown, depth = 0): Json {
  const value = messageOf(given, "a value");
  if (isSet(value.stringValue)) return textOf(value.stringValue, "stringValue");
  if (isSet(value.boolValue)) return value.boolValue === true || value.boolValue === "true";
  if (isSet(value.intValue)) {
    const integer = integerOf(value.intValue, "intValue");
    isLossy ||= typeof integer === "bigint";
    return typeof integer === "bigint" ? String(integer) : integer;
  }
  if (isSet(value.doubleValue)) {
    const double = doubleOf(value.doubleValue, "doubleValue");
    isLossy ||= Number.isSafeInteger(double) || !Number.isFinite(double);
    return Number.isFinite(double) ? double : String(double);
  }
  if (isSet(value.bytesValue)) {
    isLossy = true;
    return Buffer.isBuffer(value.bytesValue)
      ? value.bytesValue.toString("base64")
      : textOf(value.bytesValue, "bytesValue");
  }
  if (!isSet(value.arrayValue) && !isSet(value.kvlistValue)) return null;
  if (depth >= MAX_NESTING) throw new InvalidItem(`a value nests deeper than ${MAX_NESTING} levels`);
  if (isSet(value.arrayValue)) return valuesOf(value.arrayValue).map((item) => readValue(item, depth + 1));
  const object: JsonObject = {};
  for (const entry of valuesOf(value.kvlistValue)) {
    const { key, value: item } = messageOf(entry, "an entry");
    put(object, textOf(key, "key"), readValue(item, depth + 1));
  }
  return object;
}

/** The OTLP/JSON form of a value that `readValue` has accepted. */
function exactValue(given: unknown): JsonObject {
  const value = messageOf(given, "a value");
  const type = ["stringValue", "boolValue", "intValue", "doubleValue", "bytesValue", "arrayValue", "kvlistValue"].find(
    (name) => isSet(value[name]),
  );
  if (type === "arrayValue") return { [type]: { values: valuesOf(value[type]).map(exactValue) } };
  if (type === "kvlistValue") {
    const entries = valuesOf(value[type]).map((entry) => messageOf(entry, "an entry"));
    return {
      [type]: { values: entries.map((entry) => ({ key: textOf(entry.key, "key"), value: exactValue(entry.value) })) },
    };
  }
  return type ? { [type]: type === "intValue" ? String(readValue(value)) : readValue(value) } : {};
}

/** Reads the `attributes` and `droppedAttributesCount` of any message that has them. */
export function readAttributes(holder: Wire): WireDetails & { attributes: Attributes } {
  const attributes: Attributes = {};
  let exact: Attributes | undefined;
  for (const entry of listOf(holder.attributes, "attributes")) {
    const { key, value } = messageOf(entry, "an attribute");
    isLossy = false;
    put(attributes, textOf(key, "key"), readValue(value));
    if (!isLossy) continue;
    exact ??= {};
    put(exact, textOf(key, "key"), exactValue(value));
  }
  return {
    attributes,
    exact,
    droppedAttributesCount: smallOf(holder.droppedAttributesCount, "droppedAttributesCount"),
  };
}

export function writeValue(value: Json): JsonObject {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number")
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(writeValue) } };
  return isObject(value) ? { kvlistValue: { values: writeAttributes(value).attributes } } : {};
}

export function writeAttributes(attributes: Attributes = {}, { exact = {}, droppedAttributesCount }: WireDetails = {}) {
  const entries = Object.entries(attributes).map(([key, value]) => ({
    key,
    value: Object.hasOwn(exact, key) ? exact[key] : writeValue(value),
  }));
  return { attributes: entries, droppedAttributesCount: droppedAttributesCount || undefined };
}
