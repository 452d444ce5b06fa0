// User code may call a model through any library, past our middleware and without a span. They all use `fetch`.
import { context } from "@opentelemetry/api";
import { replayIn } from "../../runtime/agent/ambient.ts";
import { shared } from "../../runtime/entity.ts";

/** Azure, Gemini and Bedrock name the model in the path. */
const MODEL_PATH =
  /\/chat\/completions$|\/deployments\/.+\/embeddings$|\/models\/[^/]+:\w+$|\/model\/.+\/(converse|invoke)/;
/** Other APIs have these paths too, so the body has to name a model. */
const LIKELY_PATH = /\/(completions|responses|messages|chat|generate|generations|embed|embeddings|rerank)$/;

async function isModelCall(url: URL, input: RequestInfo | URL, init?: RequestInit): Promise<boolean> {
  const request = input instanceof Request ? input : undefined;
  if ((init?.method ?? request?.method)?.toUpperCase() !== "POST") return false;
  if (MODEL_PATH.test(url.pathname)) return true;
  if (!LIKELY_PATH.test(url.pathname)) return false;
  return /"model"\s*:/.test(String(init?.body ?? (await request?.clone().text())));
}

/** Stops a replay that would reach a model unasked. Clients keep the `fetch` that they find, so earlier is better. */
export function guardFetch(): void {
  shared("fetch-guard", () => {
    const { fetch } = globalThis;
    globalThis.fetch = (input, init) => {
      const replay = replayIn(context.active());
      if (!replay?.isOffline) return fetch(input, init);
      return (async () => {
        const url = new URL(input instanceof Request ? input.url : input);
        // The query may hold a key.
        if (await isModelCall(url, input, init)) replay.stopAt(url.origin + url.pathname);
        return fetch(input, init);
      })();
    };
    return true;
  });
}
