import { closeCalls, openCalls } from "../../protocol/history.ts";
import { tryParse } from "../../protocol/json.ts";
import { type Message, textOf } from "../../protocol/message.ts";
import { parse, type Schema, ValidationError } from "../schema.ts";
import type { Turn } from "./loop.ts";

export interface AgentResult<Value = unknown> extends Turn {
  /** The text of the last assistant message that has any. */
  text: string;
  /** The whole conversation, for the next run. */
  history: Message[];
  /** The answer parsed with the `output` schema. Reading it throws a ValidationError if the answer does not fit. */
  readonly value: Value;
}

async function parseAnswer(text: string, schema: Schema | undefined): Promise<unknown> {
  if (!schema) return undefined;
  // Models that cannot be held to a schema like to put a code fence around their JSON.
  const value = tryParse(text.trim().replace(/^```\w*\s([\s\S]*)```$/, "$1"));
  if (value === undefined) throw new ValidationError("The model's answer is not JSON.");
  return parse(schema, value, "answer from the model");
}

export async function toResult<Value>(before: Message[], turn: Turn, schema?: Schema): Promise<AgentResult<Value>> {
  const answers = turn.messages.filter(({ role }) => role === "assistant").map(textOf);
  const text = answers.findLast(Boolean) ?? "";
  const all = [...before, ...turn.messages];
  // A schema may be asynchronous, so parsing happens now and only the throw is put off.
  const [answer] = await Promise.allSettled([parseAnswer(text, schema)]);
  const result = { ...turn, text, history: openCalls(all).length > 0 ? all : closeCalls(all) };
  return Object.defineProperty(result as AgentResult<Value>, "value", {
    get() {
      if (answer.status === "rejected") throw answer.reason;
      return answer.value;
    },
  });
}
