import type { Message, Part, ToolResult } from "./message.ts";
import type { Item, ItemOf, RunView } from "./run-view.ts";

const NOT_RUN = "Error: The run ended before this call finished.";

/**
 * What a chat run adds to its conversation. However it ended, every call has a result, as providers demand.
 * Only a run that can go on keeps its last calls open.
 */
export function messagesOf(view: RunView): Message[] {
  if (view.input?.kind !== "messages") return [];
  const messages = [...view.input.messages];
  let reply: Message | undefined;
  let calls: ItemOf<"tool">[] = [];

  const closeReply = (keepOpen: boolean) => {
    // Providers reject a message that is empty or holds reasoning alone.
    if (reply?.parts.some((part) => part.type !== "reasoning")) messages.push(reply);
    if (calls.length > 0 && !keepOpen) messages.push({ role: "tool", parts: calls.map(resultOf) });
    reply = undefined;
    calls = [];
  };

  for (const item of view.items) {
    const part = partOf(item);
    if (!part) continue;
    const isNextReply = calls.length > 0 && (item.kind !== "tool" || item.batch !== calls[0].batch);
    if (isNextReply || (reply && reply.author !== item.author)) closeReply(false);
    reply ??= { role: "assistant", parts: [], author: item.author };
    reply.parts.push(part);
    if (item.kind === "tool") calls.push(item);
  }
  const canGoOn = view.status === "paused" || view.status === "running";
  closeReply(canGoOn && calls.every((item) => !item.result));
  return messages;
}

const resultOf = ({ call, result }: ItemOf<"tool">): ToolResult =>
  result ?? { type: "tool_result", id: call.id, name: call.name, output: NOT_RUN, isError: true };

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
    default:
      return undefined;
  }
}
