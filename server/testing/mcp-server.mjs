// A real MCP server. As a program it speaks stdio, and like many servers it does not end when its input does.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

export function createMcpServer() {
  const server = new McpServer({ name: "weather", version: "1.0.0" });
  const say = (text, isError) => ({ content: [{ type: "text", text }], isError });
  server.registerTool(
    "weather.get",
    { description: "The weather now", inputSchema: { city: z.string() } },
    ({ city }) => say(JSON.stringify({ city, pid: process.pid })),
  );
  server.registerTool("refuse", {}, () => say("No such city.", true));
  server.registerTool("crash", {}, () => {
    console.error("out of memory");
    process.exit(1);
  });
  return server;
}

if (process.argv[2] === "stdio") {
  await createMcpServer().connect(new StdioServerTransport());
  setInterval(() => {}, 1000);
}
