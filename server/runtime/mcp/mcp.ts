import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import type { JsonObject } from "../../protocol/json.ts";
import { type Tool, ToolError, toToolName } from "../agent/tool.ts";
import { openSources, type ToolSource } from "../agent/tool-source.ts";
import type { Connection } from "./connection.ts";

export type McpAddress =
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string | URL; headers?: Record<string, string> };

export type McpOptions = McpAddress & {
  /** Names the server in errors and on the entity's page. Default: its command or host. */
  name?: string;
  /** The server's names of the tools to offer. Default: all. */
  include?: string[];
  /** Put before each tool's name, for servers whose names clash. */
  prefix?: string;
  /** For every tool, for the named ones, or call by call. */
  needsApproval?: boolean | string[] | ((toolName: string, args: JsonObject) => boolean | Promise<boolean>);
  /** How long a request may go without an answer or progress. Default 60,000. */
  timeoutMs?: number;
};

/** The tools of an MCP server, for an agent's `tools`. It connects on first use, and again if the server was lost. */
export function mcp(options: McpOptions): ToolSource {
  if ("url" in options === "command" in options) throw new TypeError("mcp() takes either a command or a url.");
  return new McpSource(options);
}

class McpSource implements ToolSource {
  readonly name: string;
  #connection?: Promise<Connection>;
  /** Outlives the connection, so that losing the server fails the calls to it and not the whole run. */
  #tools?: Promise<Tool[]>;

  constructor(private readonly options: McpOptions) {
    this.name = options.name ?? ("url" in options ? new URL(options.url).host : options.command);
  }

  listTools(): Promise<Tool[]> {
    this.#tools ??= this.#list().catch((error) => {
      this.#tools = undefined;
      throw error;
    });
    return this.#tools;
  }

  async close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = this.#tools = undefined;
    openSources.delete(this);
    await (await connection?.catch(() => undefined))?.close();
  }

  #connect(): Promise<Connection> {
    if (this.#connection) return this.#connection;
    const forget = () => {
      if (this.#connection === connection) this.#connection = undefined;
    };
    const onToolsChanged = () => {
      this.#tools = undefined;
    };
    const connection = import("./connection.ts").then(({ connect }) =>
      connect({ ...this.options, name: this.name, onLost: forget, onToolsChanged }),
    );
    connection.catch(forget);
    openSources.add(this);
    this.#connection = connection;
    return connection;
  }

  async #list(): Promise<Tool[]> {
    const all = await (await this.#connect()).listTools();
    const names = all.map(({ name }) => name);
    const { include = names, needsApproval } = this.options;
    // A misspelt name must not let a call through unapproved.
    const unknown = [...include, ...(Array.isArray(needsApproval) ? needsApproval : [])].find(
      (name) => !names.includes(name),
    );
    if (unknown)
      throw new TypeError(`The MCP server "${this.name}" has no tool "${unknown}". It has ${names.join(", ")}.`);
    return all.filter(({ name }) => include.includes(name)).map((tool) => this.#toTool(tool));
  }

  #toTool({ name, description, inputSchema: { $schema, ...parameters } }: McpTool): Tool {
    const { prefix = "", needsApproval: rule } = this.options;
    return {
      // MCP allows dots and longer names than model providers do.
      name: toToolName(prefix + name),
      description,
      parameters: parameters as JsonObject,
      needsApproval:
        typeof rule === "function" ? (args) => rule(name, args) : Array.isArray(rule) ? rule.includes(name) : rule,
      execute: async (args, { signal }) => {
        const result = await (await this.#connect()).callTool(name, args, signal);
        if (result.isError) throw new ToolError(textOf(result));
        return textOf(result);
      },
    };
  }
}

/** A tool's result is text, so other content is named and left out. */
function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent) return JSON.stringify(structuredContent);
  const texts = content.map((block) => {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return block.uri;
    if (block.type !== "resource") return `[${block.type}: ${block.mimeType}]`;
    return "text" in block.resource ? block.resource.text : `[resource: ${block.resource.uri}]`;
  });
  return texts.join("\n");
}
