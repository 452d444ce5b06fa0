import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Processes } from "../catalog/processes.ts";
import type { ServeOptions, Server } from "./options.ts";

export async function serve(options: ServeOptions = {}): Promise<Server> {
  const entitiesDir = options.entitiesDir === undefined ? undefined : resolve(options.entitiesDir);
  if (entitiesDir && !statSync(entitiesDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(
      `There is no folder ${entitiesDir}. Give the folder that holds your agents, such as "devui ./agents".`,
    );
  }
  // The first worker starts on another core while the server's code loads.
  const processes = entitiesDir ? new Processes() : undefined;
  const { start } = await import("./start.ts");
  return start({ ...options, entitiesDir }, processes);
}
