// A workflow's results and questions are meant for the visitor, but an agent's whole result may lie inside them.
import { isObject, isShallow, type Json, type JsonObject, toText, tryParse } from "../protocol/json.ts";

const HIDDEN = "[hidden]";

/** Whether it has these keys, and none but these and the optional ones. A likeness alone must not hide a result. */
function hasShape(value: JsonObject, required: string, optional = ""): boolean {
  const allowed = `${required} ${optional}`.split(" ");
  return required.split(" ").every((key) => key in value) && Object.keys(value).every((key) => allowed.includes(key));
}

/** Instructions, reasoning, a tool call or its result. */
function isInner(value: Json): boolean {
  if (!isObject(value)) return false;
  if (Array.isArray(value.parts)) return value.role === "system" || value.role === "tool";
  if (value.type === "reasoning") return hasShape(value, "type text", "providerData");
  return (value.type === "tool_call" && "arguments" in value) || (value.type === "tool_result" && "output" in value);
}

const isError = (value: JsonObject): boolean =>
  hasShape(value, "message stack", "name type cause") ||
  (hasShape(value, "name message") && /Error$/.test(toText(value.name)));

export function visitorData(data: Json): Json {
  if (typeof data === "string") return visitorText(data);
  if (Array.isArray(data)) return data.filter((item) => !isInner(item)).map(visitorData);
  if (!isObject(data)) return data;
  if (isInner(data) || isError(data)) return HIDDEN;
  const entries = Object.entries(data).filter(([key]) => key !== "providerData");
  return Object.fromEntries(entries.map(([key, value]) => [key, visitorData(value)]));
}

/** A conversation's history holds a result as JSON text. Text with nothing to hide stays exactly as it is. */
export function visitorText(text: string): string {
  const data = text[0] === "{" || text[0] === "[" ? tryParse(text) : undefined;
  if (data === undefined || !isShallow(data)) return text;
  const shown = JSON.stringify(visitorData(data));
  return shown === JSON.stringify(data) ? text : shown;
}
