import { randomUUID } from "node:crypto";
import type { AgentEvent } from "../../protocol/events.ts";
import { toJson } from "../../protocol/json.ts";
import { textOf } from "../../protocol/message.ts";
import { conversationOf, type Driver } from "./driver.ts";
import type { AgentFunction } from "./recognise.ts";

const isText = (value: unknown) => typeof value === "string";

/** Events that a generator may yield, as `agent.stream()` does, each with the fields that must be text. */
const EVENT_FIELDS = new Map([
  ["text_delta", ["partId", "text"]],
  ["reasoning_delta", ["partId", "text"]],
  ["tool_call", ["id", "name", "arguments"]],
  ["tool_result", ["id", "name", "output"]],
  ["file", ["mediaType"]],
  ["warning", ["message"]],
  ["usage", []],
]);

function isEvent(value: unknown): boolean {
  const fields = value as Record<string, unknown>;
  const texts = EVENT_FIELDS.get(fields.type as string);
  const wrong = texts?.find((key) => !isText(fields[key]));
  if (wrong) throw new TypeError(`The function yielded a ${fields.type} whose "${wrong}" is not text.`);
  return texts !== undefined;
}

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" &&
  value !== null &&
  (Symbol.asyncIterator in value || (Symbol.iterator in value && "next" in value));

export function driveFunction(reply: AgentFunction): Driver {
  return {
    info: { kind: "agent" },
    tools: [],
    async run(turn) {
      const { history, conversationId, signal, emit } = turn;
      const messages = conversationOf(turn);
      const text = messages.slice(history.length).map(textOf).join("\n");
      let partId: string | undefined;
      let value: unknown;

      function show(piece: unknown): void {
        if (piece === undefined || piece === null || piece === "") return;
        partId = isText(piece) ? (partId ?? randomUUID()) : undefined;
        if (partId) emit({ type: "text_delta", partId, text: piece as string });
        else if (isEvent(piece)) emit(toJson(piece) as unknown as AgentEvent);
        else {
          value = piece;
          emit({ type: "output", data: toJson(piece) });
        }
      }

      const returned = await reply(text, { messages, history, conversationId, signal });
      if (!isStream(returned)) show(returned);
      else {
        for await (const piece of returned) {
          signal.throwIfAborted();
          show(piece);
        }
      }
      return { value };
    },
  };
}
