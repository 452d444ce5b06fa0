// Arize's OpenInference, which instruments LangChain, LlamaIndex, the OpenAI Agents SDK and others.
import type { Category } from "../row.ts";
import { type Attributes, textAt } from "../span.ts";
import type { Dialect } from "./dialect.ts";
import { toMessages, toToolDefinitions } from "./messages.ts";
import { countAt, indexed, jsonOf } from "./values.ts";

const KIND = "openinference.span.kind";
const CATEGORIES = new Map<string | undefined, Category>([
  ["AGENT", "agent"],
  ["LLM", "model"],
  ["EMBEDDING", "model"],
  ["TOOL", "tool"],
  ["RETRIEVER", "tool"],
  ["CHAIN", "executor"],
]);

export const openInference: Dialect = {
  matches: (attributes) => KIND in attributes,

  facts(attributes, name) {
    const text = (key: string) => textAt(attributes, key);
    const count = (key: string) => countAt(attributes, `llm.token_count.${key}`);
    const category = CATEGORIES.get(text(KIND)?.toUpperCase());
    return {
      category,
      subject: category === "model" ? undefined : (text("tool.name") ?? text("agent.name") ?? name),
      model: text("llm.model_name") ?? text("embedding.model_name"),
      provider: text("llm.provider") ?? text("llm.system"),
      usage: {
        inputTokens: count("prompt"),
        outputTokens: count("completion"),
        cacheReadTokens: count("prompt_details.cache_read"),
        cacheWriteTokens: count("prompt_details.cache_write"),
        reasoningTokens: count("completion_details.reasoning"),
      },
      finishReason: text("llm.finish_reason"),
      toolCallId: text("tool_call.id") ?? text("tool.id"),
    };
  },

  words(attributes) {
    const inputMessages = toMessages(messagesAt(attributes, "llm.input_messages"), "user");
    const outputMessages = toMessages(messagesAt(attributes, "llm.output_messages"), "assistant");
    return {
      toolDefinitions: toToolDefinitions(indexed(attributes, "llm.tools").map((tool) => tool["tool.json_schema"])),
      inputMessages,
      outputMessages,
      // Beside messages these only repeat them, as the raw request and response.
      input: inputMessages ? undefined : jsonOf(attributes["input.value"]),
      output: outputMessages ? undefined : jsonOf(attributes["output.value"]),
    };
  },
};

function messagesAt(attributes: Attributes, prefix: string) {
  return indexed(attributes, prefix).map((message) => {
    const parts = indexed(message, "message.contents").map((part): Attributes => {
      const image = part["message_content.image.image.url"] ?? part["message_content.image.url"];
      const type = part["message_content.type"] === "reasoning" ? "reasoning" : "text";
      return image ? { type: "image", image } : { type, text: part["message_content.text"] };
    });
    const isToolResult = message["message.role"] === "tool";
    return {
      role: message["message.role"],
      name: message["message.name"],
      content: message["message.content"] || (isToolResult && parts.length === 1 ? parts[0].text : parts),
      tool_call_id: message["message.tool_call_id"],
      tool_calls: indexed(message, "message.tool_calls").map((call) => ({
        id: call["tool_call.id"],
        name: call["tool_call.function.name"],
        arguments: call["tool_call.function.arguments"],
      })),
    };
  });
}
