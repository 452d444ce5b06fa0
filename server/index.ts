import type { ServeOptions, Server } from "./cli/options.ts";
import type { CheckOptions } from "./cli/recordings/options.ts";

export * from "./runtime/index.ts";
export type { CheckOptions, ServeOptions, Server };

/** Starts the DevUI. Its code loads only now, so a program that just uses the runtime does not pay for it. */
export async function serve(options?: ServeOptions): Promise<Server> {
  return (await import("./cli/embedded.ts")).serveEmbedded(options);
}

/** Replays a saved run on today's code, as `devui test` does. Rejects with the differences, if there are any. */
export async function checkRecording(file: string | URL, options?: CheckOptions): Promise<void> {
  return (await import("./cli/recordings/check.ts")).checkRecording(file, options);
}
