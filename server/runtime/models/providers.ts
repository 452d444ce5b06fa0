import { azureModel } from "./azure.ts";
import { ConfigurationError, requireVariable } from "./configuration.ts";
import type { LanguageModel, Model } from "./model.ts";

let loadingChatCompletions: Promise<typeof import("./chat-completions/model.ts")> | undefined;

export async function chatCompletions(
  name: string,
  baseURL: string,
  id: string,
  apiKey?: string,
): Promise<LanguageModel> {
  loadingChatCompletions ??= import("./chat-completions/model.ts");
  return (await loadingChatCompletions).chatCompletionsModel(name, baseURL, id, apiKey);
}

/** Ollama's own variable may lack the scheme and the port. */
function ollamaUrl(host = process.env.OLLAMA_HOST || "127.0.0.1"): string {
  const origin = host.includes("://") ? host : `http://${host}${/:\d+$/.test(host) ? "" : ":11434"}`;
  return `${origin.replace(/(\/v1)?\/*$/, "")}/v1`;
}

// Each provider's code loads when it is first named.
const PROVIDERS = new Map<string, (id: string) => Promise<LanguageModel>>([
  [
    "openai",
    async (id) => {
      const apiKey = requireVariable(`openai/${id}`, "OPENAI_API_KEY");
      return (await import("@ai-sdk/openai")).createOpenAI({ apiKey })(id);
    },
  ],
  ["azure", async (id) => azureModel(id)],
  [
    "anthropic",
    async (id) => {
      const apiKey = requireVariable(`anthropic/${id}`, "ANTHROPIC_API_KEY");
      return (await import("@ai-sdk/anthropic")).createAnthropic({ apiKey })(id);
    },
  ],
  ["ollama", (id) => chatCompletions("ollama", ollamaUrl(), id)],
  [
    "openai-compatible",
    async (id) => {
      const baseURL = requireVariable(`openai-compatible/${id}`, "OPENAI_BASE_URL");
      return chatCompletions("openai-compatible", baseURL, id, process.env.OPENAI_API_KEY || undefined);
    },
  ],
]);

/** The provider and the model's id. Throws on anything that could never be a model. */
export function identify(model: Model): { provider: string; id: string } {
  if (typeof model !== "string") {
    if (model?.specificationVersion === "v3" || model?.specificationVersion === "v4") {
      return { provider: model.provider.split(".")[0], id: model.modelId };
    }
    const found = model?.specificationVersion ? `a model of spec ${model.specificationVersion}` : String(model);
    throw new ConfigurationError(`Expected "provider/model" or an AI SDK model of spec v3 or v4, but got ${found}.`);
  }
  const [provider, ...rest] = model.split("/");
  const id = rest.join("/");
  if (PROVIDERS.has(provider) && id) return { provider, id };
  const forms = [...PROVIDERS.keys()].map((name) => `${name}/…`).join(", ");
  throw new ConfigurationError(`"${model}" is not a model. Use one of ${forms}, or an AI SDK model object.`);
}

/** Reads the environment on each call, so a missing key fails the run that needs it and nothing earlier. */
export async function resolveModel(model: Model): Promise<LanguageModel> {
  const { provider, id } = identify(model);
  const create = PROVIDERS.get(provider);
  return typeof model === "string" && create ? create(id) : (model as LanguageModel);
}

/** Where the model is served. The spec has no field for it, so this reads what the official providers keep. */
export function endpointOf(model: LanguageModel): URL | undefined {
  const { config } = model as { config?: { baseURL?: string; url?: (options: object) => string } };
  try {
    return new URL(config?.baseURL ?? config?.url?.({ path: "", modelId: model.modelId }) ?? "");
  } catch {
    return undefined;
  }
}
