// Our messages, settings and usage in the terms of the OpenTelemetry GenAI conventions.
import type { Attributes } from "@opentelemetry/api";
import { DEBUG_TAGS } from "../../protocol/debug.ts";
import { type JsonObject, tryParse } from "../../protocol/json.ts";
import type { Message, Part } from "../../protocol/message.ts";
import { type RecordedMessage, SETTING_ATTRIBUTES, type SettingName } from "../../protocol/recording.ts";
import type { Usage } from "../../protocol/usage.ts";
import type { FinishReason, ModelSettings } from "../models/model.ts";
import { type MessageFormat, PromptWriter } from "../models/prompt-writer.ts";
import { nowMs, toHrTime } from "../telemetry/clock.ts";
import type { Operation } from "../telemetry/operation.ts";
import type { AgentTelemetryOptions } from "./options.ts";

export { AGENT_PROVIDER } from "../../trace/replayable.ts";

const PROVIDER_NAMES = new Map([
  ["azure", "azure.ai.openai"],
  ["openai-compatible", "openai"],
  ["google", "gcp.gemini"],
  ["amazon-bedrock", "aws.bedrock"],
  ["mistral", "mistral_ai"],
  ["xai", "x_ai"],
]);

export const providerName = (provider: string): string => PROVIDER_NAMES.get(provider) ?? provider;

export function settingsAttributes(settings: ModelSettings): Attributes {
  const attributes: Attributes = {};
  for (const name in settings) {
    const key = SETTING_ATTRIBUTES[name as SettingName];
    if (key) attributes[key] = settings[name as SettingName];
  }
  return attributes;
}

/** A call that the debugger answered took no real time and no tokens, so metrics leave it out. */
export const isStoodIn = (attributes?: Attributes): boolean =>
  Boolean(attributes?.[DEBUG_TAGS.REPLAYED] || attributes?.[DEBUG_TAGS.INJECTED]);

export const usageAttributes = (usage: Usage): Attributes => ({
  "gen_ai.usage.input_tokens": usage.inputTokens,
  "gen_ai.usage.output_tokens": usage.outputTokens,
  "gen_ai.usage.cache_read.input_tokens": usage.cacheReadTokens,
  "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
  "gen_ai.usage.reasoning.output_tokens": usage.reasoningTokens,
});

function toGenAiPart(part: Part): JsonObject {
  switch (part.type) {
    case "text":
    case "reasoning":
      return { type: part.type, content: part.text };
    case "file": {
      const media = {
        mime_type: part.mediaType,
        modality: /^(image|audio|video)\//.exec(part.mediaType)?.[1] ?? "document",
      };
      return part.url ? { type: "uri", uri: part.url, ...media } : { type: "blob", content: part.data ?? "", ...media };
    }
    case "tool_call":
      return { type: "tool_call", id: part.id, name: part.name, arguments: tryParse(part.arguments) ?? part.arguments };
    case "tool_result":
      return { type: "tool_call_response", id: part.id, response: part.output };
  }
}

export const toGenAiMessage = ({ role, parts }: Message): RecordedMessage => ({ role, parts: parts.map(toGenAiPart) });

const toGenAiMessages: MessageFormat = (messages) => messages.map(toGenAiMessage);

/** Writes a span's messages where the options want them: on the span, in log records, or both. */
export class MessageRecorder {
  readonly #onSpan: boolean;
  readonly #inLogs: boolean;

  constructor(
    private readonly operation: Operation,
    target: "agent" | "chat",
    private readonly provider: string,
    { contentOn = ["agent", "chat", "logs"] }: AgentTelemetryOptions = {},
  ) {
    const { capturesContent, isSensitive } = operation.telemetry;
    this.#onSpan = contentOn.includes(target);
    // The panel reads spans, so for it alone the records would only repeat them.
    this.#inLogs = capturesContent && contentOn.includes("logs") && (isSensitive || !contentOn.includes("chat"));
  }

  input(instructions: string | undefined, messages: readonly Message[], prompts = new PromptWriter()): void {
    const system = instructions ? [{ type: "text", content: instructions }] : undefined;
    if (this.#onSpan) {
      this.operation.setContent("gen_ai.system_instructions", () => system && JSON.stringify(system));
      this.operation.setContent("gen_ai.input.messages", () => `[${prompts.write(messages, toGenAiMessages)}]`);
    }
    if (!this.#inLogs) return;
    const bodies = messages.map(toGenAiMessage);
    this.#log(system ? [{ role: "system", parts: system }, ...bodies] : bodies, ({ role }) => `gen_ai.${role}.message`);
  }

  output(messages: readonly Message[], finishReason?: FinishReason): void {
    if (!this.operation.telemetry.capturesContent) return;
    const bodies = messages.map(toGenAiMessage);
    if (this.#inLogs) this.#log(bodies, () => "gen_ai.choice");
    const last = bodies.at(-1);
    if (!this.#onSpan || !last) return;
    const closing = { role: last.role, parts: last.parts, finish_reason: finishReason };
    this.operation.setContent("gen_ai.output.messages", () =>
      JSON.stringify(bodies.with(-1, closing as RecordedMessage)),
    );
  }

  #log(bodies: JsonObject[], nameOf: (body: JsonObject) => string): void {
    const startMs = nowMs();
    bodies.forEach((body, index) => {
      const eventName = nameOf(body);
      const attributes = { "event.name": eventName, "gen_ai.provider.name": this.provider, chat_message_index: index };
      // A microsecond apart, so that backends which sort by time keep the order.
      this.operation.log("INFO", body, { eventName, attributes, timestamp: toHrTime(startMs + index / 1000) });
    });
  }
}
