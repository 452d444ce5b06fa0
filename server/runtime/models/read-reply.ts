import { randomUUID } from "node:crypto";
import type { LanguageModelV3Usage } from "@ai-sdk/provider";
import type { AgentEvent } from "../../protocol/events.ts";
import type { FilePart, ProviderData, ReasoningPart, TextPart, ToolCall } from "../../protocol/message.ts";
import type { Usage } from "../../protocol/usage.ts";
import type { ReplyStream } from "./connection.ts";
import { ModelError, streamError } from "./errors.ts";
import type { FinishReason, ModelReply } from "./model.ts";

const FINISH_REASONS: Record<string, FinishReason> = {
  length: "length",
  "content-filter": "content_filter",
  "tool-calls": "tool_call",
  error: "error",
};

/** Reads a provider's stream into `reply`, which therefore keeps what arrived before a failure. */
export async function readReply(
  stream: ReplyStream,
  reply: ModelReply,
  emit: (event: AgentEvent) => void,
): Promise<void> {
  const { parts } = reply.message;
  const open = new Map<string, { part: TextPart | ReasoningPart; partId: string }>();
  let isFinished = false;

  function extend(type: "text" | "reasoning", id: string, text: string, metadata: unknown): void {
    if (!text && !metadata) return;
    let entry = open.get(type + id);
    if (!entry) {
      entry = { part: { type, text: "" }, partId: randomUUID().slice(0, 13) };
      open.set(type + id, entry);
      parts.push(entry.part);
    }
    entry.part.text += text;
    const providerData = metadata as ProviderData | undefined;
    if (providerData) entry.part.providerData = providerData;
    emit({ type: type === "text" ? "text_delta" : "reasoning_delta", partId: entry.partId, text, providerData });
  }

  function add(part: ToolCall | FilePart): void {
    parts.push(part);
    emit(part);
  }

  await stream((chunk) => {
    switch (chunk.type) {
      case "text-delta":
        extend("text", chunk.id, chunk.delta, chunk.providerMetadata);
        break;
      case "reasoning-delta":
        extend("reasoning", chunk.id, chunk.delta, chunk.providerMetadata);
        break;
      case "text-start":
      case "text-end":
      case "reasoning-start":
      case "reasoning-end": {
        const type = chunk.type.startsWith("text") ? "text" : "reasoning";
        extend(type, chunk.id, "", chunk.providerMetadata);
        // Providers use an id again once its part has ended.
        if (chunk.type.endsWith("end")) open.delete(type + chunk.id);
        break;
      }
      case "tool-call": {
        if (chunk.providerExecuted) break;
        const providerData = chunk.providerMetadata as ProviderData | undefined;
        add({ type: "tool_call", id: chunk.toolCallId, name: chunk.toolName, arguments: chunk.input, providerData });
        break;
      }
      case "file":
        add({ type: "file", mediaType: chunk.mediaType, ...fileContent(chunk.data) });
        break;
      case "response-metadata":
        reply.responseId = chunk.id ?? reply.responseId;
        reply.responseModel = chunk.modelId ?? reply.responseModel;
        break;
      case "finish":
        isFinished = true;
        reply.finishReason = FINISH_REASONS[chunk.finishReason.unified] ?? "stop";
        reply.usage = toUsage(chunk.usage);
        break;
      case "error":
        throw streamError(chunk.error);
    }
  });
  reply.message.parts = parts.filter((part) => part.type !== "text" || part.text);
  if (!isFinished) throw new ModelError("The model's stream ended before its reply was complete.");
  if (reply.finishReason === "error") throw new ModelError("The provider reported an error and gave no cause.");
}

type FileData = string | Uint8Array | { data: string | Uint8Array } | { url: URL };

function fileContent(content: FileData): Pick<FilePart, "data" | "url"> {
  if (typeof content === "string") return { data: content };
  if (content instanceof Uint8Array) return { data: Buffer.from(content).toString("base64") };
  return "url" in content ? { url: content.url.href } : fileContent(content.data);
}

const toUsage = ({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage => ({
  inputTokens: inputTokens.total,
  outputTokens: outputTokens.total,
  // Providers fill in 0 for details that the API did not report.
  cacheReadTokens: inputTokens.cacheRead || undefined,
  cacheWriteTokens: inputTokens.cacheWrite || undefined,
  reasoningTokens: outputTokens.reasoning || undefined,
});
