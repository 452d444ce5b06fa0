// Input items as our messages and answers.
import { Refusal } from "../../protocol/failure.ts";
import { isObject, type Json } from "../../protocol/json.ts";
import { type Message, type Part, type ToolCall, textMessage } from "../../protocol/message.ts";
import { toFilePart } from "./files.ts";
import { APPROVAL_PREFIX } from "./items.ts";
import type { InputItem, InputPart } from "./request.ts";

export interface ReadItems {
  messages: Message[];
  /** By request id. */
  answers: Map<string, Json>;
  /** Outputs for calls that are not among the items, by call id. */
  outputs: Map<string, string>;
}

const unwrap = (value: Json): Json =>
  isObject(value) && Object.keys(value).join() === "response" ? value.response : value;

/** `field` is the list's name in the request, for errors. */
export function readItems(items: InputItem[], field: string, visitor?: string): ReadItems {
  const read: ReadItems = { messages: [], answers: new Map(), outputs: new Map() };
  const { messages, answers, outputs } = read;
  const open = new Map<string, { call: ToolCall; at: string }>();

  function readPart(part: InputPart, at: string): Part[] {
    switch (part.type) {
      case "input_image":
      case "input_file":
        return [toFilePart(part, at)];
      case "function_approval_response":
        answers.set(part.request_id, part.approved);
        return [];
      case "workflow_hil_response":
        for (const [id, value] of Object.entries(part.responses)) answers.set(id, unwrap(value));
        return [];
      default:
        return part.text ? [{ type: "text", text: part.text }] : [];
    }
  }

  /** A reply's calls belong to one message, and their results to the next. A visitor's are only the blanks they were shown. */
  function join(role: Message["role"], part: Part): void {
    const last = messages.at(-1);
    if (visitor) return;
    if (last?.role === role) last.parts.push(part);
    else messages.push({ role, parts: [part] });
  }

  for (const [index, item] of items.entries()) {
    const at = `${field}.${index}`;
    switch (item.type) {
      case undefined:
      case "message": {
        const role = item.role === "developer" ? "system" : item.role;
        if (visitor && role === "system") {
          throw new Refusal(400, "invalid_role", `${at}.role: user mode takes no ${item.role} messages.`, `${at}.role`);
        }
        const content =
          typeof item.content === "string" ? (textMessage(role, item.content).parts as InputPart[]) : item.content;
        const parts = content.flatMap((part, position) => readPart(part, `${at}.content.${position}`));
        if (parts.length > 0) messages.push({ role, parts });
        break;
      }
      case "function_call": {
        const call: ToolCall = { type: "tool_call", id: item.call_id, name: item.name, arguments: item.arguments };
        open.set(call.id, { call, at });
        join("assistant", call);
        break;
      }
      case "function_call_output": {
        const { call_id: id } = item;
        const output = typeof item.output === "string" ? item.output : item.output.map(({ text }) => text).join("");
        const name = open.get(id)?.call.name;
        if (name === undefined) outputs.set(id, output);
        else join("tool", { type: "tool_result", id, name, output });
        open.delete(id);
        break;
      }
      case "mcp_approval_response":
        answers.set(item.approval_request_id.replace(APPROVAL_PREFIX, ""), item.approve);
        break;
      case "function_approval_response":
      case "workflow_hil_response":
        readPart(item, at);
        break;
    }
  }
  // An agent would run a call that has no result, and only its own model may ask for that.
  for (const { call, at } of answers.size === 0 ? open.values() : []) {
    throw new Refusal(400, "missing_output", `${at}: the call "${call.id}" needs its function_call_output.`, at);
  }
  return read;
}
