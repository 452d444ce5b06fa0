// Importing the OpenAI Agents SDK makes it upload every trace, prompts included, to OpenAI. Under the DevUI that
// happens only when the user's own code asks for it.
import { shared } from "../../entity.ts";

const PROVIDER = Symbol.for("openai.agents.core.traceProvider");
const SDK_ENTRY = /@openai[\\/]agents[\\/]\w+[\\/]index\./;

interface TraceProvider {
  setProcessors(processors: unknown[]): void;
}

/** The SDK may be loaded already, or later, or never. */
export function stopDefaultUpload(): void {
  shared("openai-upload-stopped", () => {
    let provider = (globalThis as Record<symbol, TraceProvider | undefined>)[PROVIDER];
    // Its list is private, so once it is loaded, the default cannot be told from the user's own.
    if (provider) provider.setProcessors([]);
    else {
      const set = (created: TraceProvider) => {
        provider = ignoreDefault(created);
      };
      Object.defineProperty(globalThis, PROVIDER, { configurable: true, get: () => provider, set });
    }
    return true;
  });
}

/** The first call is the SDK's own. It makes another if it is loaded twice, by `import` and by `require`. */
function ignoreDefault(provider: TraceProvider): TraceProvider {
  const setProcessors = provider.setProcessors.bind(provider);
  let isFirst = true;
  provider.setProcessors = (processors) => {
    if (isFirst) setProcessors([]);
    else if (!SDK_ENTRY.test(new Error().stack ?? "")) setProcessors(processors);
    isFirst = false;
  };
  return provider;
}
