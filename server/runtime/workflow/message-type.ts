// Names for the types of messages, and whether two declared types can meet.
import { isObject, type Json, type JsonObject } from "../../protocol/json.ts";
import { jsonSchemaOf, type Schema } from "../schema.ts";

const MAX_FIELDS = 6;

export function typeOfValue(value: unknown): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  if (Array.isArray(value))
    return value.length === 0 || Array.isArray(value[0]) ? "array" : `${typeOfValue(value[0])}[]`;
  const name = value.constructor?.name;
  return name && name !== "Object" ? name : "object";
}

/** Such as `string[]` or `{ id, total? }`. */
export const typeOfSchema = (schema: Schema | undefined): string => nameOf(schema && jsonSchemaOf(schema));

/** The members of a union, each with one `type`, or with none when it could be anything. */
export function alternatives(schema: Json | undefined): JsonObject[] {
  if (!isObject(schema)) return [{}];
  const members = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(members)) return members.flatMap(alternatives);
  const types = Array.isArray(schema.type) ? schema.type : [schema.type];
  return types.map((type) => ({ ...schema, type: type === "integer" ? "number" : type }));
}

const fieldsOf = ({ properties }: JsonObject) => (isObject(properties) ? properties : {});
const requiredOf = ({ required }: JsonObject) => (required ?? []) as string[];
const valuesOf = (schema: JsonObject) => ("const" in schema ? [schema.const] : (schema.enum as Json[] | undefined));

function nameOf(schema: Json | undefined): string {
  if (isObject(schema) && typeof schema.title === "string") return schema.title;
  const names = alternatives(schema).map((member) => {
    if (member.type === "array")
      return nameOf(member.items)
        .replace(/^.* \| .*$/, "($&)")
        .concat("[]");
    const fields = Object.keys(fieldsOf(member)).map((key) => (requiredOf(member).includes(key) ? key : `${key}?`));
    if (fields.length > MAX_FIELDS) fields.splice(MAX_FIELDS, fields.length, "…");
    return fields.length > 0 ? `{ ${fields.join(", ")} }` : String(member.type ?? "unknown");
  });
  return [...new Set(names)].join(" | ");
}

/** False only when nothing that `sent` describes could pass `taken`. */
export function canFit(sent: Json | undefined, taken: Json | undefined): boolean {
  return alternatives(sent).some((from) => alternatives(taken).some((to) => memberFits(from, to)));
}

function memberFits(sent: JsonObject, taken: JsonObject): boolean {
  if (!sent.type || !taken.type) return true;
  if (sent.type !== taken.type) return false;
  if (sent.type === "array") return canFit(sent.items, taken.items);
  if (sent.type === "object") {
    const fields = fieldsOf(sent);
    const isOpen = Boolean(sent.additionalProperties) || !sent.properties;
    return requiredOf(taken).every((key) => (key in fields ? canFit(fields[key], fieldsOf(taken)[key]) : isOpen));
  }
  const allowed = valuesOf(taken);
  return !allowed || (valuesOf(sent)?.some((value) => allowed.includes(value)) ?? true);
}
