import type { JsonObject } from "../../protocol/json.ts";
import type { Message, ProviderData } from "../../protocol/message.ts";
import type { Usage } from "../../protocol/usage.ts";

/** A model object from any AI SDK provider. The type is loose so that it fits every release of either spec. */
export interface LanguageModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: ReadableStream<unknown> | AsyncIterable<unknown> }>;
}

/** A model object, or `provider/model`. */
export type Model = LanguageModel | string;

export interface ModelSettings {
  temperature?: number;
  topP?: number;
  topK?: number;
  frequencyPenalty?: number;
  presencePenalty?: number;
  maxOutputTokens?: number;
  seed?: number;
  stopSequences?: string[];
  /** `required` and a named tool hold for a run's first request only. */
  toolChoice?: "auto" | "none" | "required" | { name: string };
  /** Passed to the provider as they are, such as `{ anthropic: { thinking: … } }`. */
  providerOptions?: ProviderData;
  /** Further attempts after a rate limit, a server error or a failed connection. Default 2. */
  maxRetries?: number;
}

export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
}

export interface ModelRequest {
  model: Model;
  instructions?: string;
  messages: Message[];
  tools: ToolDefinition[];
  /** The JSON Schema of a structured reply. */
  outputSchema?: JsonObject;
  settings: ModelSettings;
}

export type FinishReason = "stop" | "length" | "content_filter" | "tool_call" | "error";

export interface ModelReply {
  message: Message;
  finishReason: FinishReason;
  usage: Usage;
  responseId?: string;
  responseModel?: string;
}
