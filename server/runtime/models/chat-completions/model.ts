import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { LanguageModel } from "../model.ts";
import { readChunks } from "./chunks.ts";
import { post } from "./post.ts";

/** Not public, but the package is bundled at a locked version and the provider tests depend on it. */
interface RequestWriter {
  getArgs(options: LanguageModelV3CallOptions): Promise<{ args: object }>;
}

const models = new Map<string, LanguageModel>();

/**
 * A model behind the chat completions API. The AI SDK's provider writes the request and assembles tool calls. The
 * transport is `node:http`, because `fetch`, five web streams and a schema check per token cost several times as much.
 */
export function chatCompletionsModel(name: string, baseURL: string, modelId: string, apiKey?: string): LanguageModel {
  const key = JSON.stringify([name, baseURL, modelId, apiKey]);
  const known = models.get(key);
  if (known) return known;

  const writer = createOpenAICompatible({ name, baseURL, supportsStructuredOutputs: true })(
    modelId,
  ) as unknown as RequestWriter;
  const url = new URL(baseURL);
  url.pathname = url.pathname.replace(/\/*$/, "/chat/completions");
  const model = {
    specificationVersion: "v3",
    provider: name,
    modelId,
    config: { baseURL },
    async doStream(options: LanguageModelV3CallOptions) {
      const { args } = await writer.getArgs(options);
      const body = { ...args, stream: true, stream_options: { include_usage: true } };
      return { stream: readChunks(await post(url, body, apiKey, options.abortSignal)) };
    },
  } as const;
  models.set(key, model);
  return model;
}
