import { shared } from "../entity.ts";
import { andThen, type MaybeAsync, mapAll } from "../maybe-async.ts";
import type { Tool } from "./tool.ts";

/** Tools that are known only at run time, such as those of an MCP server. */
export interface ToolSource {
  readonly name: string;
  /** Called at the start of each run. */
  listTools(): Promise<Tool[]>;
  /** The next use opens it again. */
  close(): Promise<void>;
}

/** Those that hold a connection now. The DevUI closes them on reload and exit. */
export const openSources = shared("tool-sources", () => new Set<ToolSource>());

export const isSource = (entry: Tool | ToolSource): entry is ToolSource => "listTools" in entry;

export function checkToolNames(agentName: string, tools: Tool[]): void {
  const names = tools.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new TypeError(`The agent "${agentName}" has two tools named "${repeated}". Rename one.`);
}

export function resolveTools(agentName: string, entries: readonly (Tool | ToolSource)[]): MaybeAsync<Tool[]> {
  return andThen(
    mapAll(entries, (entry) => (isSource(entry) ? entry.listTools() : [entry])),
    (listed) => {
      const tools = listed.flat();
      checkToolNames(agentName, tools);
      return tools;
    },
  );
}
