// Between a value and what its form holds. Any part of a schema that a form cannot draw becomes a field of JSON text.
import { Refusal } from "../../../server/protocol/failure.ts";
import { isObject, type Json, type JsonObject } from "../../../server/protocol/json.ts";
import { humanize } from "../../ui/humanize.ts";

type Maybe = Json | undefined;

export const JSON_FORMAT = "json";

const COMBINATORS = ["anyOf", "oneOf", "allOf", "if", "not", "$ref"];
const SCALARS: Maybe[] = ["string", "number", "integer", "boolean"];

type Shape = { schema: JsonObject; isNullable: boolean } & (
  | { kind: "scalar" | "json" }
  | { kind: "array"; items: JsonObject }
  | { kind: "object"; fields: { name: string; schema: JsonObject; isRequired: boolean }[] }
);

function shapeOf(original: JsonObject): Shape {
  const schema = simplify(original);
  const base = { schema, isNullable: optionsOf(original).some(({ type }) => type === "null") };
  const { type, items, properties, required } = schema;
  if (COMBINATORS.some((keyword) => keyword in schema)) return { ...base, kind: "json" };
  if (SCALARS.includes(type)) return { ...base, kind: "scalar" };
  if (type === "array" && isObject(items)) return { ...base, kind: "array", items };
  if (type !== "object" || !isObject(properties)) return { ...base, kind: "json" };
  const fields = Object.entries(properties).map(([name, field]) => ({
    name,
    schema: isObject(field) ? field : {},
    isRequired: Array.isArray(required) && required.includes(name),
  }));
  return { ...base, kind: "object", fields };
}

function optionsOf({ anyOf, type }: JsonObject): JsonObject[] {
  if (Array.isArray(type)) return type.map((name) => ({ type: name }));
  return Array.isArray(anyOf) ? anyOf.filter(isObject) : [];
}

/** Two unions need no JSON: a type or null, and a choice of constants. */
function simplify(schema: JsonObject): JsonObject {
  const { anyOf, ...rest } = schema;
  const options = optionsOf(schema).filter(({ type }) => type !== "null");
  if (options.length === 1) return { ...rest, ...options[0] };
  const isChoice = options.length > 1 && options.every((option) => "const" in option);
  return isChoice ? { ...rest, type: options[0].type, enum: options.map((option) => option.const) } : schema;
}

export const needsJson = (schema: JsonObject): boolean => shapeOf(schema).kind === "json";

/** The schema that the form is drawn from. */
export function formSchemaOf(original: JsonObject, fallbackTitle: string): JsonObject {
  const shape = shapeOf(original);
  const { default: preset, examples, additionalProperties, ...rest } = shape.schema;
  const initial = preset === null ? undefined : toFormData(original, preset);
  const common = { title: rest.title ?? fallbackTitle, ...(initial !== undefined && { default: initial }) };
  switch (shape.kind) {
    case "json":
      return { ...common, type: "string", format: JSON_FORMAT, description: rest.description ?? "" };
    case "scalar":
      return { ...rest, ...common };
    case "array":
      return { ...rest, ...common, items: formSchemaOf(shape.items, "") };
    case "object": {
      const fields = shape.fields.map(({ name, schema }) => [name, formSchemaOf(schema, humanize(name))]);
      const required = shape.fields.filter((field) => field.isRequired && !shapeOf(field.schema).isNullable);
      return { ...rest, ...common, properties: Object.fromEntries(fields), required: required.map(({ name }) => name) };
    }
  }
}

export function toFormData(schema: JsonObject, value: Maybe): Maybe {
  const shape = shapeOf(schema);
  if (value === undefined) return undefined;
  if (shape.kind === "json") return JSON.stringify(value, null, 2);
  if (shape.kind === "array" && Array.isArray(value)) return value.map((item) => toFormData(shape.items, item) as Json);
  if (shape.kind !== "object" || !isObject(value)) return value ?? undefined;
  return { ...value, ...objectOf(shape.fields.map(({ name, schema }) => [name, toFormData(schema, value[name])])) };
}

/** What the form says. An optional part that was left alone is absent. Throws a `Refusal` for broken JSON. */
export function toValue(schema: JsonObject, data: Maybe, isRequired = true, path: string[] = []): Maybe {
  const shape = shapeOf(schema);
  const mayBeOmitted = (!isRequired || shape.isNullable) && (shape.schema.default ?? null) === null;
  const isBlank = shape.kind === "object" || shape.kind === "array" ? isUntouched(schema, data) : isEmpty(data);
  if (mayBeOmitted && isBlank) return isRequired ? null : undefined;

  switch (shape.kind) {
    case "json":
      return isBlank ? undefined : parse(String(data), path);
    case "scalar":
      if (!isBlank) return data;
      // Where the default is empty text, leaving the field blank is an answer.
      if (shape.schema.default === "") return "";
      return shape.schema.type === "boolean" && isRequired ? false : undefined;
    case "array":
      return listOf(data).map((item, index) => toValue(shape.items, item, true, [...path, String(index)]) ?? null);
    case "object": {
      const given = isObject(data) ? data : {};
      const read = shape.fields.map(({ name, schema, isRequired }): [string, Maybe] => [
        name,
        toValue(schema, given[name], isRequired, [...path, name]),
      ]);
      return objectOf([...Object.entries(given), ...read]);
    }
  }
}

/** An outline of a value, to start the JSON editor with. */
export function outlineOf(original: JsonObject): Json {
  const { anyOf, oneOf, allOf, enum: choices, default: preset, const: constant, type } = original;
  if (preset !== undefined || constant !== undefined) return preset ?? constant ?? null;
  const outline = (schema: Json) => (isObject(schema) ? outlineOf(schema) : null);
  const options = listOf(anyOf ?? oneOf);
  if (options.length > 0) return outline(options[0]);
  if (Array.isArray(allOf)) return Object.assign({}, ...allOf.map(outline));
  if (Array.isArray(choices)) return choices[0];
  const shape = shapeOf(original);
  if (shape.kind !== "object") return EMPTY_VALUES[String(type)] ?? null;
  return objectOf(shape.fields.map(({ name, schema, isRequired }) => [name, isRequired ? outline(schema) : undefined]));
}

const EMPTY_VALUES: JsonObject = { string: "", number: 0, integer: 0, boolean: false, array: [], object: {} };

const isEmpty = (data: Maybe) => data === undefined || data === null || data === "";
const listOf = (data: Maybe): Json[] => (Array.isArray(data) ? data : []);

function objectOf(entries: [string, Maybe][]): JsonObject {
  const defined = [...new Map(entries)].filter(([, value]) => value !== undefined);
  return Object.fromEntries(defined) as JsonObject;
}

function isUntouched(schema: JsonObject, data: Maybe): boolean {
  const shape = shapeOf(schema);
  if (isEmpty(data)) return true;
  if (shape.kind === "object" && isObject(data)) {
    return shape.fields.every((field) => isUntouched(field.schema, data[field.name]));
  }
  const initial = toFormData(schema, shape.schema.default ?? shape.schema.const) ?? (Array.isArray(data) ? [] : false);
  return JSON.stringify(data) === JSON.stringify(initial);
}

function parse(text: string, path: string[]): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(400, "invalid_json", `This is not valid JSON. ${(error as Error).message}`, path.join("."));
  }
}
