import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { Devui, REPO } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { createMcpServer } from "../../testing/mcp-server.mjs";
import { mcp } from "./mcp.ts";

const STDIO = { name: "weather", command: process.execPath, args: [`${REPO}server/testing/mcp-server.mjs`, "stdio"] };

const agentWith = (options, extra = "") => `
import { Agent, mcp } from "agent-devui";
export const agent = new Agent({ model: "openai-compatible/scripted", tools: [mcp(${JSON.stringify(options)})], ${extra} });`;

async function start(options, extra?) {
  const devui = await Devui.start({ files: { "a.ts": agentWith(options, extra) } });
  onTestFinished(() => devui.close());
  return devui;
}

const resultOf = ({ view }) => view.items.find((item) => item.kind === "tool").result;
const serverPid = async (devui) => JSON.parse(resultOf(await devui.run("a", "tools=1")).output).pid;

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays listed until something reaps it.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
const expectGone = (pid) => expect.poll(() => isRunning(pid), { timeout: 15_000 }).toBe(false);

describe("over stdio", () => {
  test("a call is approved, made and traced like any other, on one connection", async () => {
    const devui = await start({ ...STDIO, needsApproval: ["weather.get"] });
    const pids = [];
    for (const _ of [1, 2]) {
      const { run, view } = await devui.run("a", "tools=1");
      expect(view.status).toBe("paused");
      const { request } = view.items.find((item) => item.kind === "request");
      await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [request.id]: true } });
      const { city, pid } = JSON.parse(resultOf(await devui.until(run)).output);
      expect(city).toBe("Lisbon");
      pids.push(pid);
      const tools = (await rowsOf(devui, run.traceId)).filter((row) => row.category === "tool");
      expect(tools.map((row) => row.subject)).toEqual(["weather_get"]);
    }
    expect(pids[0]).toBe(pids[1]);
  });

  test("the model reads an error that the tool reports", async () => {
    const devui = await start({ ...STDIO, include: ["refuse"] });
    expect(resultOf(await devui.run("a", "tools=1"))).toMatchObject({ isError: true, output: "Error: No such city." });
  });

  test("a server that dies fails that call, and the run goes on", async () => {
    const run = await (await start({ ...STDIO, include: ["crash"] })).run("a", "tools=1");
    expect(run.view.status).toBe("completed");
    expect(resultOf(run).error.message).toMatch(/"weather" did not answer the call to "crash".*out of memory/s);
  });

  test("a server that cannot start fails the run with the cause", async () => {
    const { view } = await (await start({ command: "/no/such/server" })).run("a", "hello");
    expect(view.error.message).toMatch(/"\/no\/such\/server" could not be reached.*ENOENT/);
  });

  test("no server is left after a reload, an exit or a killed DevUI", async () => {
    const devui = await start(STDIO);
    const first = await serverPid(devui);
    devui.project.write({ "a.ts": agentWith(STDIO, 'name: "edited"') });
    const second = await serverPid(devui);
    await expectGone(first);
    expect(isRunning(second)).toBe(true);
    await devui.restart("SIGTERM");
    await expectGone(second);
    const third = await serverPid(devui);
    await devui.stop("SIGKILL");
    await expectGone(third);
  });

  test("no server is left after its worker is killed", async () => {
    const spin = `middleware: [{ agent(call, next) { while (call.messages.at(-1).parts[0].text === "spin"); return next(); } }]`;
    const devui = await start(STDIO, spin);
    const pid = await serverPid(devui);
    await devui.json(`/chat/runs/${(await devui.begin("a", "spin")).id}/cancel`, {});
    await expectGone(pid);
  });

  test("a misspelt name in needsApproval is refused", async () => {
    const source = mcp({ ...STDIO, needsApproval: ["weather.gte"] });
    onTestFinished(() => source.close());
    await expect(source.listTools()).rejects.toThrow('has no tool "weather.gte". It has weather.get, refuse, crash');
  });
});

test("over HTTP it sends the headers, names a dead server and finds it again", async () => {
  const keys = new Set();
  const server = createServer(async (request, response) => {
    keys.add(request.headers["x-key"]);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await createMcpServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const devui = await start({ url: `http://127.0.0.1:${port}/mcp`, headers: { "x-key": "k" } });
  expect(await serverPid(devui)).toBe(process.pid);

  server.close().closeAllConnections();
  expect(resultOf(await devui.run("a", "tools=1")).error.message).toContain(`The MCP server "127.0.0.1:${port}"`);
  await once(server.listen(port, "127.0.0.1"), "listening");
  expect(await serverPid(devui)).toBe(process.pid);
  expect([...keys]).toEqual(["k"]);
});
