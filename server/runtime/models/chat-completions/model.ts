import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { convertToOpenAICompatibleChatMessages } from "@ai-sdk/openai-compatible/internal";
import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { toCallOptions, toPromptMessage } from "../call-options.ts";
import { type Connection, endpointAt, type ReplyStream } from "../connection.ts";
import type { LanguageModel, ModelRequest } from "../model.ts";
import { joinItems, type MessageFormat, type PromptWriter } from "../prompt-writer.ts";
import { readChunks } from "./chunks.ts";
import { Poster } from "./post.ts";

/** `getArgs` is not public, but the package is bundled at a locked version and the provider tests depend on it. */
type RequestWriter = LanguageModel & { getArgs(options: LanguageModelV3CallOptions): Promise<{ args: object }> };

const toChatMessages: MessageFormat = (messages) =>
  convertToOpenAICompatibleChatMessages(messages.map((message) => toPromptMessage(message, "v3")));

const models = new Map<string, Connection>();

export function chatCompletionsModel(provider: string, baseURL: string, modelId: string, apiKey?: string): Connection {
  const key = JSON.stringify([provider, baseURL, modelId, apiKey]);
  const model = models.get(key) ?? new ChatCompletions(provider, modelId, baseURL, apiKey);
  models.set(key, model);
  return model;
}

/**
 * A model behind the chat completions API. The AI SDK's provider writes the request and assembles tool calls. The
 * transport is `node:http`, because `fetch`, five web streams and a schema check per token cost several times as much.
 */
class ChatCompletions implements Connection {
  readonly endpoint: Connection["endpoint"];
  readonly #writer: RequestWriter;
  readonly #poster: Poster;
  /** What the last request held beside its messages, which the next one usually repeats. */
  #opening?: { key: string; fields: string; system: string };

  constructor(
    readonly provider: string,
    readonly modelId: string,
    baseURL: string,
    apiKey?: string,
  ) {
    const create = createOpenAICompatible({ name: provider, baseURL, supportsStructuredOutputs: true });
    this.#writer = create(modelId) as unknown as RequestWriter;
    const url = new URL(baseURL);
    url.pathname = url.pathname.replace(/\/*$/, "/chat/completions");
    this.endpoint = endpointAt(url);
    this.#poster = new Poster(url, apiKey);
  }

  async send(request: ModelRequest, signal: AbortSignal, prompts: PromptWriter): Promise<ReplyStream> {
    const key = JSON.stringify([request.instructions, request.settings, request.tools, request.outputSchema]);
    const opening = this.#opening?.key === key ? this.#opening : await this.#open(request, key);
    const messages = joinItems(opening.system, prompts.write(request.messages, toChatMessages));
    const response = await this.#poster.post(`{${opening.fields},"messages":[${messages}]}`, signal);
    return (take) => readChunks(response, take);
  }

  async #open(request: ModelRequest, key: string) {
    const { args } = await this.#writer.getArgs(toCallOptions({ ...request, messages: [] }, this.#writer));
    const { messages, ...fields } = args as { messages: unknown[] };
    const inner = (value: object) => JSON.stringify(value).slice(1, -1);
    const streaming = { stream: true, stream_options: { include_usage: true } };
    this.#opening = { key, fields: inner({ ...fields, ...streaming }), system: inner(messages) };
    return this.#opening;
  }
}
