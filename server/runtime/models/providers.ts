import { andThen, type MaybeAsync } from "../maybe-async.ts";
import { azureModel } from "./azure.ts";
import { ConfigurationError, requireVariable } from "./configuration.ts";
import { type Connection, connectTo, isConnection } from "./connection.ts";
import type { LanguageModel, Model } from "./model.ts";

let loaded: typeof import("./chat-completions/model.ts") | undefined;

export function chatCompletions(name: string, baseURL: string, id: string, apiKey?: string): MaybeAsync<Connection> {
  return andThen(loaded ?? import("./chat-completions/model.ts"), (module) => {
    loaded = module;
    return module.chatCompletionsModel(name, baseURL, id, apiKey);
  });
}

/** Ollama's own variable may lack the scheme and the port. */
function ollamaUrl(host = process.env.OLLAMA_HOST || "127.0.0.1"): string {
  const origin = host.includes("://") ? host : `http://${host}${/:\d+$/.test(host) ? "" : ":11434"}`;
  return `${origin.replace(/(\/v1)?\/*$/, "")}/v1`;
}

// Each provider's code loads when it is first named.
const PROVIDERS = new Map<string, (id: string) => MaybeAsync<LanguageModel | Connection>>([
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
    (id) => {
      const baseURL = requireVariable(`openai-compatible/${id}`, "OPENAI_BASE_URL");
      return chatCompletions("openai-compatible", baseURL, id, process.env.OPENAI_API_KEY || undefined);
    },
  ],
]);

/** The provider and the model's id. Throws on anything that could never be a model. */
export function identify(model: Model): { provider: string; id: string } {
  if (typeof model !== "string") {
    const spec = (model as Partial<LanguageModel> | undefined)?.specificationVersion;
    if (spec === "v3" || spec === "v4" || isConnection(model))
      return { provider: model.provider.split(".")[0], id: model.modelId };
    const found = spec ? `a model of spec ${spec}` : String(model);
    throw new ConfigurationError(`Expected "provider/model" or an AI SDK model of spec v3 or v4, but got ${found}.`);
  }
  const slash = model.indexOf("/");
  const provider = model.slice(0, Math.max(0, slash));
  const id = model.slice(slash + 1);
  if (PROVIDERS.has(provider) && id) return { provider, id };
  const forms = [...PROVIDERS.keys()].map((name) => `${name}/…`).join(", ");
  throw new ConfigurationError(`"${model}" is not a model. Use one of ${forms}, or an AI SDK model object.`);
}

/** Reads the environment on each call, so a missing key fails the run that needs it and nothing earlier. */
export function connect(model: Model): MaybeAsync<Connection> {
  const { provider, id } = identify(model);
  const found = typeof model === "string" ? PROVIDERS.get(provider)?.(id) : model;
  return andThen(found, (own) => (isConnection(own) ? own : connectTo(own as LanguageModel)));
}
