import { fileURLToPath } from "node:url";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/sdk/types.js";
import { explain, toFailure } from "../../protocol/failure.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { VERSION } from "../../protocol/version.ts";
import { Packages } from "../packages.ts";
import type { McpAddress } from "./mcp.ts";

const SDK = "@modelcontextprotocol/sdk";
const STDERR_KEPT = 1000;

export interface Connection {
  listTools(): Promise<McpTool[]>;
  callTool(name: string, args: JsonObject, signal: AbortSignal): Promise<CallToolResult>;
  close(): Promise<void>;
}

type ConnectOptions = McpAddress & { name: string; timeoutMs?: number; onLost(): void; onToolsChanged(): void };

class McpServerError extends Error {
  override name = "McpServerError";
}

/** The project's copy of the SDK, or else the one installed beside this library. */
function findSdk(): Packages {
  const project = new Packages();
  const packages = project.versionOf(SDK) ? project : new Packages(fileURLToPath(import.meta.url));
  packages.expect(SDK, "mcp()");
  return packages;
}

async function openTransport(sdk: Packages, address: McpAddress, onStderr: (text: string) => void): Promise<Transport> {
  if ("url" in address) {
    type Http = typeof import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const { StreamableHTTPClientTransport } = await sdk.load<Http>(`${SDK}/client/streamableHttp.js`);
    return new StreamableHTTPClientTransport(new URL(address.url), { requestInit: { headers: address.headers } });
  }
  type Stdio = typeof import("@modelcontextprotocol/sdk/client/stdio.js");
  const { StdioClientTransport } = await sdk.load<Stdio>(`${SDK}/client/stdio.js`);
  const { command, args, env, cwd } = address;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe" });
  transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  return transport;
}

export async function connect(options: ConnectOptions): Promise<Connection> {
  const sdk = findSdk();
  const { Client } = await sdk.load<typeof import("@modelcontextprotocol/sdk/client/index.js")>(
    `${SDK}/client/index.js`,
  );
  const tools = { autoRefresh: false, debounceMs: 0, onChanged: options.onToolsChanged };
  const client = new Client({ name: "agent-devui", version: VERSION }, { listChanged: { tools } });
  let stderr = "";
  const transport = await openTransport(sdk, options, (text) => {
    process.stderr.write(text);
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });

  // Not every server ends when its input does.
  function killChild(): void {
    const { pid } = transport as { pid?: number | null };
    try {
      if (pid) process.kill(pid);
    } catch {
      // It has just ended by itself.
    }
  }
  process.on("exit", killChild);
  client.onclose = () => {
    process.off("exit", killChild);
    options.onLost();
  };

  async function request<T>(failure: string, send: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await send();
    } catch (error) {
      signal?.throwIfAborted();
      // JSON-RPC's codes are negative. Anything else is the transport's: a server that is gone, or forgot the session.
      if (!(Number((error as { code?: unknown }).code) < 0)) await client.close();
      const printed = !client.transport && stderr.trim() ? ` It last printed: ${stderr.trim()}` : "";
      const cause = explain(toFailure(error)).replace(/\.$/, "");
      throw new McpServerError(`The MCP server "${options.name}" ${failure}: ${cause}.${printed}`);
    }
  }

  const timeout = options.timeoutMs;
  await request("could not be reached", () => client.connect(transport, { timeout }));
  return {
    async listTools() {
      const all: McpTool[] = [];
      let cursor: string | undefined;
      do {
        const page = await request("did not list its tools", () => client.listTools({ cursor }, { timeout }));
        all.push(...page.tools);
        cursor = page.nextCursor;
      } while (cursor);
      return all;
    },
    callTool(name, args, signal) {
      // The SDK never removes its listener, so each call gets a signal of its own.
      const limits = { timeout, signal: AbortSignal.any([signal]), resetTimeoutOnProgress: true, onprogress() {} };
      const call = () => client.callTool({ name, arguments: args }, undefined, limits) as Promise<CallToolResult>;
      return request(`did not answer the call to "${name}"`, call, signal);
    },
    async close() {
      await (transport as { terminateSession?(): Promise<void> }).terminateSession?.().catch(() => {});
      await client.close();
    },
  };
}
