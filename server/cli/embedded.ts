// `serve()` as an app calls it: from code that may not be type-checked, in a process that is not ours.
import { inspect } from "node:util";
import type { ServeOptions, Server } from "./options.ts";
import { serve } from "./serve.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

function check(options: ServeOptions): void {
  const { mode = "developer", port = 0, entities = [] } = options;
  const refuse = (name: string, value: unknown, expected: string) => {
    throw new TypeError(`serve(): ${name} is ${inspect(value, { depth: 0 })}. Give ${expected}.`);
  };
  if (options.constructor !== Object) refuse("the argument", options, "options, as in serve({ entities: [agent] })");
  // A misspelt mode must not fall back to the one that shows everything.
  if (mode !== "developer" && mode !== "user") refuse("mode", mode, '"developer" or "user"');
  if (!Number.isInteger(port) || port < 0 || port > 65535) refuse("port", port, "a number from 0 to 65535");
  if (!Array.isArray(entities)) refuse("entities", entities, "a list of agents and workflows");
}

export async function serveEmbedded(options: ServeOptions = {}): Promise<Server> {
  check(options);
  const server = await serve(options);

  /** An app that handles the signal decides for itself. Otherwise the process ends as it would have, after cleaning up. */
  function onSignal(signal: NodeJS.Signals): void {
    if (process.listenerCount(signal) === 0) close().then(() => process.kill(process.pid, signal));
  }
  function close(): Promise<void> {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    return server.close();
  }
  for (const signal of SIGNALS) process.prependOnceListener(signal, onSignal);
  return { ...server, close };
}
