import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, Devui, REPO } from "../testing/devui.ts";
import { agentFile, Project } from "../testing/project.ts";

const PRELUDE = `
import { trace } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { Agent, offlineModel, registerCleanup, serve, tool } from "agent-devui";

const lookUp = tool({ name: "look_up", execute: () => trace.getTracer("app").startActiveSpan("query", (span) => (span.end(), "SECRET result")) });
const model = offlineModel(({ results }) => (results.length ? "SECRET reply" : { calls: [{ name: "look_up", arguments: {} }] }), { wordDelayMs: 0 });
const agent = new Agent({ name: "Live one", model, tools: [lookUp] });
const exporter = new InMemorySpanExporter();
const setUpOtel = () => trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
const start = (options) => serve({ entities: [agent], port: 0, authEnabled: false, logLevel: "ERROR", ...options });

async function runAndReport(options) {
  const { url, close } = await start(options);
  const get = async (path, body) => (await fetch(url + path, body && { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } })).json();
  const { conversation } = await get("/v1/responses", { model: "Live-one", input: "SECRET prompt" });
  const panel = (await get("/v1/conversations/" + conversation.id + "/items")).metadata.traces;
  await close();
  const exported = exporter.getFinishedSpans().map((span) => ({
    operation_name: span.name, span_id: span.spanContext().spanId, parent_span_id: span.parentSpanContext?.spanId, attributes: span.attributes,
  }));
  console.log(JSON.stringify({ panel, exported }));
}
`;

/** Runs a program with the built package, and its own copy of OpenTelemetry. It must exit by itself. */
function runApp(code: string, env = {}) {
  const project = new Project({ "../app.mjs": PRELUDE + code });
  onTestFinished(() => project.remove());
  const modules = join(project.root, "node_modules");
  mkdirSync(modules);
  symlinkSync(REPO, join(modules, "agent-devui"), "junction");
  symlinkSync(join(REPO, "node_modules/@opentelemetry"), join(modules, "@opentelemetry"), "junction");
  return promisify(execFile)(process.execPath, ["app.mjs"], { cwd: project.root, env: { ...cleanEnv(), ...env } });
}

const report = async (code, env?) => JSON.parse((await runApp(code, env)).stdout);
const treeOf = (spans) =>
  spans
    .map(
      (span) =>
        `${spans.find(({ span_id }) => span_id === span.parent_span_id)?.operation_name ?? ""} > ${span.operation_name}`,
    )
    .sort();
const TREE = [
  " > invoke_agent Live one",
  "execute_tool look_up > query",
  "invoke_agent Live one > chat offline-rules",
  "invoke_agent Live one > chat offline-rules",
  "invoke_agent Live one > execute_tool look_up",
];

test("the app's exporter and the panel get the same tree, and only the panel gets content", async () => {
  const { panel, exported } = await report("setUpOtel(); await runAndReport({ tracingEnabled: true });");
  expect([treeOf(panel), treeOf(exported)]).toEqual([TREE, TREE]);
  expect(JSON.stringify(panel)).toContain("SECRET result");
  expect(JSON.stringify(exported)).not.toContain("SECRET");
});

test("an app on an older OpenTelemetry API gets spans, with content if it asks", async () => {
  const older =
    'const key = Symbol.for("opentelemetry.js.api.1"); globalThis[key] = { ...globalThis[key], version: "1.9.0" };';
  const code = `setUpOtel(); trace.getTracer("app"); ${older} await runAndReport({ tracingEnabled: true });`;
  expect(JSON.stringify((await report(code, { ENABLE_SENSITIVE_DATA: "true" })).exported)).toContain("SECRET result");
});

test("a tool's own span nests in an app without a provider", async () => {
  expect(treeOf((await report("await runAndReport({ tracingEnabled: true });")).panel)).toEqual(TREE);
});

test("cleanup hooks run once, past one that throws, when a signal ends the app", async () => {
  const ended = runApp(`
    registerCleanup(agent, () => { throw new Error("stuck"); }, async () => console.log("cleaned"));
    await start();
    process.emit("SIGTERM", "SIGTERM");`);
  await expect(ended).rejects.toMatchObject({ stdout: "cleaned\n", stderr: expect.stringContaining("stuck") });
});

test("a misspelt mode is refused", async () => {
  await expect(runApp('await start({ mode: "User" });')).rejects.toThrow(/mode is 'User'/);
});

test("an entity in a folder has time for its cleanup hooks", async () => {
  const hook = 'registerCleanup(agent, () => wait(1200), () => writeFileSync("cleaned", "yes"));';
  const prelude = `import { writeFileSync } from "node:fs"; import { setTimeout as wait } from "node:timers/promises"; import { registerCleanup } from "agent-devui";`;
  const devui = await Devui.start({ files: { "a.ts": agentFile(undefined, { prelude }) + hook } });
  onTestFinished(() => devui.close());
  await devui.run("a", "Hi");
  await devui.stop();
  expect(readFileSync(join(devui.project.root, "cleaned"), "utf8")).toBe("yes");
});
