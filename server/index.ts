import type { ServeOptions, Server } from "./cli/options.ts";

export * from "./runtime/index.ts";
export type { ServeOptions, Server };

/** Starts the DevUI. Its code loads only now, so a program that just uses the runtime does not pay for it. */
export async function serve(options?: ServeOptions): Promise<Server> {
  return (await import("./cli/serve.ts")).serve(options);
}
