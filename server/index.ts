import { createRequire } from "node:module";
import type { ServeOptions, Server } from "./cli/options.ts";
import type { CheckOptions } from "./cli/recordings/options.ts";
import { processDefaults } from "./runtime/telemetry/telemetry.ts";
import type { ConfigureTelemetryOptions, TelemetryHandle } from "./telemetry/options.ts";

export * from "./runtime/index.ts";
export type { CheckOptions, ConfigureTelemetryOptions, ServeOptions, Server, TelemetryHandle };

/** Starts the DevUI. Its code loads only now, so a program that just uses the runtime does not pay for it. */
export async function serve(options?: ServeOptions): Promise<Server> {
  return (await import("./cli/embedded.ts")).serveEmbedded(options);
}

/** Replays a saved run on today's code, as `devui test` does. Rejects with the differences, if there are any. */
export async function checkRecording(file: string | URL, options?: CheckOptions): Promise<void> {
  return (await import("./cli/recordings/check.ts")).checkRecording(file, options);
}

let telemetry: TelemetryHandle | undefined;

/** Sets up traces, metrics and logs for an app that runs without the DevUI. Call it once, before the first run. */
export function configureTelemetry(options: ConfigureTelemetryOptions = {}): TelemetryHandle {
  processDefaults.enableSensitiveData = options.enableSensitiveData ?? processDefaults.enableSensitiveData;
  processDefaults.sourceName = options.sourceName ?? processDefaults.sourceName;
  // `require` loads the SDK only now and yet at once, so the very next line is traced.
  telemetry ??= createRequire(import.meta.url)("#telemetry").configure(options) as TelemetryHandle;
  return telemetry;
}
