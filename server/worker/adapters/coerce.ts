import type { RunInput } from "../../protocol/events.ts";
import { isObject, type Json, type JsonObject, toText, tryParse } from "../../protocol/json.ts";
import { textMessage, textOf } from "../../protocol/message.ts";
import { ValidationError } from "../../runtime/schema.ts";
import { alternatives } from "../../runtime/workflow/message-type.ts";

/** API clients send text to an entity that takes a value, and the other way round. Without a schema it is a chat. */
export function coerceInput(input: RunInput, schema?: JsonObject): RunInput {
  if (input.kind === "value") {
    if (schema) return { kind: "value", value: coerce(input.value, schema) };
    return { kind: "messages", messages: [textMessage("user", toText(input.value))] };
  }
  if (!schema) return input;
  if (input.messages.some(({ parts }) => parts.some(({ type }) => type === "file")))
    throw new ValidationError("This entity takes a value and no attachments. Put what it needs into the value.");
  return { kind: "value", value: coerce(input.messages.map(textOf).join("\n"), schema) };
}

/**
 * API clients send text, or wrap a plain value in an object. This gives a value the shape that its schema asks for.
 * What cannot be helped is left as it is, for the schema to refuse.
 */
export function coerce(value: Json, schema: JsonObject): Json {
  const members = alternatives(schema);
  const takes = (type: string) => members.some((member) => member.type === type);
  const parsed = typeof value === "string" ? tryParse(value) : value;
  if (members.some(({ type }) => !type)) return typeof parsed === "object" ? parsed : value;

  const [key, ...otherKeys] = isObject(parsed) ? Object.keys(parsed) : [];
  const inner = key !== undefined && otherKeys.length === 0 ? (parsed as JsonObject)[key] : undefined;
  const isNamedWrapper = key === "input" || key === "response";
  if (isObject(parsed) && takes("object")) {
    const isField = members.some(({ properties }) => !isObject(properties) || key in properties);
    return isNamedWrapper && isObject(inner) && !isField ? inner : parsed;
  }
  // Text that merely looks like JSON is still the text that the user wrote.
  if (typeof value === "string" && takes("string")) {
    if (Array.isArray(parsed) && takes("array")) return parsed;
    return isNamedWrapper && typeof inner === "string" ? inner : value;
  }
  if (inner !== undefined) return coerce(inner, schema);

  const [field, ...otherFields] = (schema.required ?? []) as string[];
  if (typeof value === "string" && field !== undefined && otherFields.length === 0) {
    return { [field]: coerce(value, ((schema.properties as JsonObject)?.[field] ?? {}) as JsonObject) };
  }
  if (takes("string") && (typeof value === "number" || typeof value === "boolean") && members.length === 1) {
    return String(value);
  }
  return parsed === undefined ? value : parsed;
}
