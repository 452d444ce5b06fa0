import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startCollector } from "../../../testing/collector.ts";
import { FRAMEWORKS, startWith } from "../../../testing/frameworks.ts";
import { rowsOf } from "../../../testing/live-client.ts";

const framework = FRAMEWORKS["OpenAI Agents SDK"];
const specialist = framework.source({ needsApproval: true });
const files = {
  "specialist.ts": specialist,
  "triage.ts": `import { Agent } from "@openai/agents";
    import { agent as weather } from "./specialist.ts";
    export const agent = new Agent({ name: "triage", model: "scripted", handoffs: [weather] });`,
  "quiet.ts": `import { setTracingDisabled } from "@openai/agents"; setTracingDisabled(true);
    ${framework.source().replace('name: "weather"', 'name: "weather", toolUseBehavior: "stop_on_first_tool"')}`,
  "common.js": `const { Agent, setOpenAIAPI } = require("@openai/agents");
    setOpenAIAPI("chat_completions");
    const helper = new Agent({ name: "helper", model: "scripted" });
    exports.agent = new Agent({ name: "common", model: "scripted", handoffs: [helper] });`,
};

let devui: Awaited<ReturnType<typeof startWith>>;
beforeAll(async () => {
  devui = await startWith(framework, { files });
});
afterAll(() => devui.close());

const authorsOf = ({ view }) => view.items.map(({ kind, author }) => `${kind} ${author ?? ""}`.trim());

test("after a handoff the specialist asks, answers, and keeps the conversation", async () => {
  const paused = await devui.run("triage", "tools=2");
  const { request } = paused.view.items.at(-1);
  await devui.restart();
  await devui.json(`/chat/runs/${paused.run.id}/answers`, { answers: { [request.id]: true } });
  const ended = await devui.until(paused.run);
  expect(authorsOf(ended)).toEqual(["tool triage", "tool weather", "request", "text weather"]);
  expect(ended.view.items.slice(0, 2).map(({ call, result }) => [call.name, result.output])).toEqual([
    ["transfer_to_weather", '{"assistant":"weather"}'],
    ["get_weather", '{"city":"Lisbon","tempC":21}'],
  ]);
  expect(authorsOf(await devui.run("triage", "thanks", paused.run.conversationId))).toEqual(["text weather"]);
}, 60_000);

test("a tool's result that ends the run is the reply", async () => {
  const { view } = await devui.run("quiet", "tools=1");
  expect(view.items).toMatchObject([{ kind: "tool" }, { kind: "text", text: '{"city":"Lisbon","tempC":21}' }]);
});

test.each([
  ["quiet", "hello"],
  ["common", "tools=1"],
])("%s runs and has a timeline", async (id, prompt) => {
  const { run } = await devui.run(id, prompt);
  expect(run.status).toBe("completed");
  expect((await rowsOf(devui, run.traceId)).map(({ name }) => name)).toContain("generation");
});

test.each([[["--tracing"]], [[]]])(
  "with %j, traces are uploaded only where the user's code says so",
  async (args) => {
    const upload = await startCollector();
    // Each entity runs an agent and then flushes the SDK's processors, as exiting would.
    const entity = (name, setUp = "") => `
    import { Agent, getGlobalTraceProvider, run, setDefaultOpenAITracingExporter, setOpenAIAPI } from "@openai/agents";
    setOpenAIAPI("chat_completions"); ${setUp}
    export default async (text) => {
      await run(new Agent({ name: "${name}", model: "scripted" }), text);
      await getGlobalTraceProvider().forceFlush();
    };`;
    const own = await startWith(framework, {
      args,
      env: { UPLOAD_MOCK: upload.url },
      files: { "unasked.ts": entity("unasked"), "asked.ts": entity("asked", "setDefaultOpenAITracingExporter();") },
    });
    onTestFinished(() => own.close());
    expect((await own.run("unasked", "hello")).run.status).toBe("completed");
    expect(upload.requests).toEqual([]);
    await own.run("asked", "hello");
    expect(upload.text(/traces\/ingest/)).toContain('"asked"');
  },
  60_000,
);
