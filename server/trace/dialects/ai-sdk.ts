// Vercel's AI SDK, with `experimental_telemetry` on.
import { isObject, type JsonObject } from "../../protocol/json.ts";
import type { Category } from "../row.ts";
import { type Attributes, numberAt, textAt } from "../span.ts";
import type { Dialect, ReadList } from "./dialect.ts";
import { toMessage, toMessages, toToolDefinitions } from "./messages.ts";
import { countAt, jsonOf, objectOf, objectsOf, textOf } from "./values.ts";

function categoryOf(operation = ""): Category {
  if (operation === "ai.toolCall") return "tool";
  if (/\.do[A-Z]\w+$/.test(operation)) return "model";
  return /^ai\.(generate|stream)/.test(operation) ? "agent" : "other";
}

export const aiSdk: Dialect = {
  matches: (attributes) => "ai.operationId" in attributes,

  facts(attributes) {
    const text = (key: string) => textAt(attributes, `ai.${key}`);
    const count = (...keys: string[]) => countAt(attributes, ...keys.map((key) => `ai.usage.${key}`));
    const category = categoryOf(text("operationId"));
    const firstChunkMs =
      numberAt(attributes, "ai.response.msToFirstChunk") ?? numberAt(attributes, "ai.stream.msToFirstChunk");
    return {
      category,
      subject: category === "agent" ? text("telemetry.functionId") : text("toolCall.name"),
      model: text("response.model") ?? text("model.id"),
      // Such as `openai.chat`.
      provider: text("model.provider")?.split(".")[0],
      usage: {
        inputTokens: count("inputTokens", "promptTokens", "tokens"),
        outputTokens: count("outputTokens", "completionTokens"),
        cacheReadTokens: count("inputTokenDetails.cacheReadTokens", "cachedInputTokens"),
        cacheWriteTokens: count("inputTokenDetails.cacheWriteTokens"),
        reasoningTokens: count("outputTokenDetails.reasoningTokens", "reasoningTokens"),
      },
      firstTokenSeconds: firstChunkMs === undefined ? undefined : firstChunkMs / 1000,
      finishReason: text("response.finishReason"),
      toolCallId: text("toolCall.id"),
    };
  },

  words(attributes, readList) {
    const call = jsonOf(attributes["ai.prompt"]);
    const { system, prompt, messages = prompt }: JsonObject = isObject(call) ? call : { prompt: call ?? null };
    const given = typeof messages === "string" ? [{ content: messages }] : objectsOf(messages);
    return {
      instructions: textOf(objectOf(system).content ?? system),
      toolDefinitions: toToolDefinitions(attributes["ai.prompt.tools"]),
      inputMessages: toMessages(readList("ai.prompt.messages") ?? given, "user"),
      outputMessages: replyOf(attributes, readList),
      input: jsonOf(attributes["ai.toolCall.args"] ?? attributes["ai.values"] ?? attributes["ai.value"]),
      output: jsonOf(attributes["ai.toolCall.result"]),
    };
  },
};

function replyOf(attributes: Attributes, readList: ReadList) {
  const field = (name: string) => textOf(attributes[`ai.response.${name}`]);
  const part = (type: string, text?: string): JsonObject[] => (text ? [{ type, text }] : []);
  const content = [...part("reasoning", field("reasoning")), ...part("text", field("text") ?? field("object"))];
  const reply = { content, tool_calls: readList("ai.response.toolCalls"), finish_reason: field("finishReason") };
  const message = toMessage(reply, "assistant");
  return message.parts.length > 0 ? [message] : undefined;
}
