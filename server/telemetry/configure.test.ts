import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startCollector } from "../testing/collector.ts";
import { cleanEnv, REPO } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { agentFile } from "../testing/project.ts";
import { startScriptedModel } from "../testing/scripted-model.ts";

/** A program that configures telemetry, runs an agent on the next line, and ends without a flush. */
async function runApp(options, env = {}) {
  const model = await startScriptedModel();
  const program = `
    import { Agent, configureTelemetry, tool } from "agent-devui";
    import { SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
    configureTelemetry(${options});
    const tools = [tool({ name: "look", execute: () => "MARK-result" })];
    await new Agent({ name: "app", model: "openai-compatible/scripted", tools }).run("MARK-prompt tools=1");`;
  const settings = { cwd: REPO, env: { ...cleanEnv(), OPENAI_BASE_URL: model.url, ...env } };
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], settings).finally(model.close);
}

test.each(["grpc", "http"])("an app's three signals arrive over %s, without content", async (kind) => {
  const backend = await startCollector(kind);
  const env = { OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: kind };
  expect(await runApp('{ sourceName: "my-source", serviceName: "my-service" }', env)).toEqual({
    stdout: "",
    stderr: "",
  });
  for (const text of ["invoke_agent app", "my-source", "my-service"]) expect(backend.text(/trace/)).toContain(text);
  expect(backend.text(/metrics/)).toContain("gen_ai.client.operation.duration");
  expect(backend.text(/logs/)).toContain("look succeeded");
  expect(backend.text()).not.toContain("MARK");
});

test("console output and an exporter of one's own get content when it is asked for", async () => {
  const exporter = `{ export: ([span], done) => done({ code: 0 }, console.log("own:", span.name)), shutdown: async () => {} }`;
  const { stdout } = await runApp(
    `{ enableSensitiveData: true, spanProcessors: [new SimpleSpanProcessor(${exporter})] }`,
    { ENABLE_CONSOLE_EXPORTERS: "1" },
  );
  for (const text of ["own: execute_tool look", "MARK-result", "gen_ai.client.token.usage", "look succeeded"])
    expect(stdout).toContain(text);
});

test("an entity that configures telemetry keeps its timeline, and its exporters get no panel-only content", async () => {
  const backend = await startCollector();
  const prelude = `import { configureTelemetry } from "agent-devui";
    const telemetry = configureTelemetry({ otlpEndpoint: "${backend.url}", enableConsoleExporters: true });`;
  const devui = await devuiForTest({ files: { "a.ts": agentFile("() => telemetry.flush()", { prelude }) } });
  const { run } = await devui.run("a", "MARK-prompt tools=2");
  expect((await devui.json(`/api/traces/${run.traceId}`)).spanCount).toBe(6);
  expect(JSON.stringify(await devui.json(`/api/traces/${run.traceId}/otlp`))).toContain("MARK-prompt");
  expect(backend.text()).toContain("gen_ai.client.token.usage");
  expect(backend.text() + devui.output).not.toContain("MARK");
});
