import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { ToolLoopAgent } from "ai";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { serve, WorkflowBuilder } from "../../index.ts";
import { FRAMEWORKS, startWith } from "../../testing/frameworks.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { Project } from "../../testing/project.ts";
import { startScriptedModel } from "../../testing/scripted-model.ts";

async function start(framework, files) {
  const devui = await startWith(framework, { files });
  onTestFinished(() => devui.close());
  return devui;
}

test("version 5 is named as unsupported", async () => {
  const devui = await start(
    { packages: [] },
    {
      "old.ts": 'import { Agent } from "ai"; export const agent = new Agent();',
      "../node_modules/ai/package.json": '{ "name": "ai", "version": "5.0.60" }',
      "../node_modules/ai/index.js": "exports.Agent = class { settings = {}; generate() {} stream() {} };",
    },
  );
  expect((await devui.json("/chat/entities/old")).error.message).toBe(
    "AI SDK 5.0.60 is not supported; versions 6 and 7 are. Run: npm install ai@7",
  );
});

test("in version 7, the user's own integration doubles no span, and a tool's model call is traced", async () => {
  const framework = FRAMEWORKS["AI SDK 7"];
  const source = framework.source({ execute: 'return (await generateText({ model, prompt: "tokens=7" })).text;' });
  const imports = 'import { generateText, registerTelemetry } from "ai"; import { OpenTelemetry } from "@ai-sdk/otel";';
  const devui = await start(framework, {
    "bare.ts": imports + source,
    "own.ts": `${imports} registerTelemetry(new OpenTelemetry()); ${source}`,
  });
  for (const id of ["bare", "own"]) {
    const rows = await rowsOf(devui, (await devui.run(id, "tools=1 tokens=2")).run.traceId);
    expect(rows.filter(({ category }) => category === "model").map(({ usage }) => usage.outputTokens)).toEqual([
      1, 7, 2,
    ]);
  }
}, 60_000);

test("the agent's own recordInputs: false holds", async () => {
  const framework = FRAMEWORKS["AI SDK 6"];
  const source = framework
    .source()
    .replace("maxRetries", "experimental_telemetry: { recordInputs: false }, maxRetries");
  const devui = await start(framework, { "a.ts": source });
  const { run } = await devui.run("a", "SECRET tokens=2");
  const spans = (await rowsOf(devui, run.traceId)).map(({ id }) =>
    devui.json(`/api/traces/${run.traceId}/spans/${id}`),
  );
  const recorded = JSON.stringify(await Promise.all(spans));
  expect([recorded.includes("w0 w1"), recorded.includes("SECRET")]).toEqual([true, false]);
});

test("outside the DevUI, an agent is a step of a workflow, and a live object for serve()", async () => {
  const [model, project] = [await startScriptedModel(), new Project()];
  const provider = createOpenAICompatible({ name: "local", baseURL: model.url });
  const agent = new ToolLoopAgent({ id: "writer", model: provider("scripted") });
  const server = await serve({
    entities: [agent],
    tracingEnabled: true,
    port: 0,
    dataDir: project.dataDir,
    authEnabled: false,
    logLevel: "ERROR",
  });
  onTestFinished(async () => {
    await server.close();
    model.close();
    project.remove();
  });

  const { outputs } = await new WorkflowBuilder({ start: agent }).build().run("tokens=2");
  expect(outputs).toMatchObject([{ executorId: "writer", text: "w0 w1 " }]);
  const client = new OpenAI({ baseURL: new URL("/v1", server.url).href, apiKey: "unused" });
  const { output_text, metadata } = await client.responses.create({ model: "writer", input: "tokens=1" });
  const summary = await (await fetch(new URL(`/api/traces/${metadata.trace_id}`, server.url))).json();
  expect([output_text, summary.spanCount]).toEqual(["w0 ", 2]);
});
