import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { toCallOptions } from "./call-options.ts";
import { withStatedCause } from "./errors.ts";
import type { LanguageModel, ModelRequest } from "./model.ts";
import type { PromptWriter } from "./prompt-writer.ts";

/** A reply that has begun. It gives each part to `take`, and resolves after the last. */
export type ReplyStream = (take: (part: LanguageModelV3StreamPart) => void) => Promise<void>;

/** The way to one model. */
export interface Connection {
  readonly provider: string;
  readonly modelId: string;
  readonly endpoint?: { host: string; port: number };
  /** Failures before the reply begins reject here, and may be retried. */
  send(request: ModelRequest, signal: AbortSignal, prompts: PromptWriter): Promise<ReplyStream>;
}

export const isConnection = (model: unknown): model is Connection =>
  typeof (model as Partial<Connection> | undefined)?.send === "function" && !("doStream" in (model as object));

export const endpointAt = ({ hostname, port, protocol }: URL): Connection["endpoint"] => ({
  host: hostname,
  port: Number(port || (protocol === "https:" ? 443 : 80)),
});

export function connectTo(model: LanguageModel): Connection {
  return {
    provider: model.provider,
    modelId: model.modelId,
    endpoint: endpointOf(model),
    async send(request, signal) {
      const options = toCallOptions(request, model);
      options.abortSignal = signal;
      try {
        return streamOf((await model.doStream(options as never)).stream);
      } catch (error) {
        throw withStatedCause(error);
      }
    },
  };
}

export const streamOf =
  (parts: ReadableStream<unknown> | AsyncIterable<unknown>): ReplyStream =>
  async (take) => {
    for await (const part of parts as AsyncIterable<LanguageModelV3StreamPart>) take(part);
  };

/** The spec has no field for it, so this reads what the official providers keep. */
function endpointOf(model: LanguageModel): Connection["endpoint"] {
  const { config } = model as { config?: { baseURL?: string; url?: (options: object) => string } };
  try {
    const url = config?.baseURL ?? config?.url?.({ path: "", modelId: model.modelId });
    return url ? endpointAt(new URL(url)) : undefined;
  } catch {
    return undefined;
  }
}
