import { replyIn } from "./chat-question.ts";
import { toText } from "./json.ts";
import { type Message, type Part, type ToolCall, type ToolResult, toolCallsOf } from "./message.ts";
import type { Item, ItemOf, RunView } from "./run-view.ts";

/** What a chat run adds to its conversation. Calls that got no result stay open; see `closeCalls`. */
export function messagesOf(view: RunView): Message[] {
  if (view.input?.kind !== "messages") return [];
  const messages = [...view.input.messages];
  let reply: Message | undefined;
  let calls: ItemOf<"tool">[] = [];

  const closeReply = () => {
    // Providers reject a message that is empty or holds reasoning alone.
    if (reply?.parts.some((part) => part.type !== "reasoning")) messages.push(reply);
    const results = calls.flatMap((item) => item.result ?? []);
    if (results.length > 0) messages.push({ role: "tool", parts: results });
    reply = undefined;
    calls = [];
  };

  for (const item of view.items) {
    const answer = item.kind === "request" && replyIn(item);
    if (answer) {
      closeReply();
      messages.push(answer);
    }
    const part = partOf(item);
    if (!part) continue;
    const isNextReply = calls.some((call) => call.result) && (item.kind !== "tool" || item.batch !== calls[0].batch);
    if (isNextReply || (reply && reply.author !== item.author)) closeReply();
    reply ??= { role: "assistant", parts: [], author: item.author };
    reply.parts.push(part);
    if (item.kind === "tool") calls.push(item);
  }
  closeReply();
  return messages;
}

function partOf(item: Item): Part | undefined {
  switch (item.kind) {
    case "text":
      return item.text ? { type: "text", text: item.text, providerData: item.providerData } : undefined;
    case "reasoning":
      return { type: "reasoning", text: item.text, providerData: item.providerData };
    case "file":
      return item.file;
    case "tool":
      return item.call;
    case "output":
      return item.intermediate ? undefined : { type: "text", text: toText(item.data) };
    default:
      return undefined;
  }
}

/** The tool results that directly follow the message at `index`. */
function resultsAfter(messages: readonly Message[], index: number): ToolResult[] {
  const results: ToolResult[] = [];
  for (let next = index + 1; messages[next]?.role === "tool"; next++) {
    results.push(...messages[next].parts.filter((part) => part.type === "tool_result"));
  }
  return results;
}

/** Calls of the last reply that have no result yet, when nothing but results has followed it. */
export function openCalls(messages: readonly Message[]): ToolCall[] {
  const index = messages.findLastIndex(({ role }) => role !== "tool");
  const results = resultsAfter(messages, index);
  return toolCallsOf(messages[index]).filter((call) => !results.some(({ id }) => id === call.id));
}

export const REJECTED = "The user rejected this call.";
export const UNFINISHED = "The run ended before this call finished.";

export const errorResult = ({ id, name }: ToolCall, text: string): ToolResult => ({
  type: "tool_result",
  id,
  name,
  output: `Error: ${text}`,
  isError: true,
});

/** A history that providers accept: each call is followed by its result, and each result follows its call. */
export function closeCalls(messages: readonly Message[]): Message[] {
  return messages.flatMap((message, index): Message[] => {
    if (message.role === "tool") return [];
    const calls = toolCallsOf(message);
    if (calls.length === 0) return [message];
    const results = resultsAfter(messages, index);
    const parts = calls.map((call) => results.find(({ id }) => id === call.id) ?? errorResult(call, UNFINISHED));
    return [message, { role: "tool", parts }];
  });
}
