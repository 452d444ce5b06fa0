import { context, metrics, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { logs } from "@opentelemetry/api-logs";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { z } from "zod";
import { call, replies, say } from "../../testing/replies.ts";
import { startScriptedModel } from "../../testing/scripted-model.ts";
import { Agent, tool } from "../index.ts";

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

const spanExporter = new InMemorySpanExporter();
const logExporter = new InMemoryLogRecordExporter();
const reader = new Reader({ aggregationTemporalitySelector: () => 0 });
context.setGlobalContextManager(new AsyncLocalStorageContextManager());
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spanExporter)] }));
logs.setGlobalLoggerProvider(
  new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logExporter })] }),
);
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));

const model = await startScriptedModel();
afterAll(() => model.close());
beforeEach(async () => {
  vi.unstubAllEnvs();
  vi.stubEnv("OPENAI_BASE_URL", model.url).stubEnv("ENABLE_SENSITIVE_DATA", "");
  spanExporter.reset();
  logExporter.reset();
  await reader.collect();
});

class StationError extends Error {}
const failing = () => Promise.reject(new StationError("MARKER\n    at MARKER (a:1:1)", { cause: new Error("MARKER") }));

function weather(telemetry, execute = () => "MARKER sunny") {
  const tools = [tool({ name: "get_weather", description: "Weather", input: z.object({ city: z.string() }), execute })];
  const settings = { temperature: 0.2, maxOutputTokens: 50 };
  return new Agent({
    name: "w",
    description: "d",
    instructions: "MARKER rules",
    model: "openai-compatible/scripted",
    tools,
    settings,
    telemetry,
  });
}

const spans = () =>
  spanExporter
    .getFinishedSpans()
    .toSorted((a, b) => a.startTime[0] - b.startTime[0] || a.startTime[1] - b.startTime[1]);
const records = () => logExporter.getFinishedLogRecords();
const tree = () =>
  spans().map((span) => [
    span.name,
    spans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId)?.name,
  ]);
const everything = () =>
  JSON.stringify([
    spans().map(({ attributes, events, status }) => [attributes, events, status]),
    records().map(({ body }) => body),
  ]);

it("gives the same tree streamed and unstreamed, with the conventions' attributes", async () => {
  await weather().run("tools=1 tokens=5", { conversationId: "c1" });
  const unstreamed = tree();
  const [agent, , toolSpan, chat] = spans();
  spanExporter.reset();
  for await (const _ of weather().stream("tools=1 tokens=5"));

  expect(tree()).toEqual(unstreamed);
  expect(unstreamed).toEqual([
    ["invoke_agent w", undefined],
    ["chat scripted", "invoke_agent w"],
    ["execute_tool get_weather", "invoke_agent w"],
    ["chat scripted", "invoke_agent w"],
  ]);
  expect([agent.kind, chat.kind, agent.status.code, agent.instrumentationScope.name]).toEqual([
    SpanKind.INTERNAL,
    SpanKind.CLIENT,
    0,
    "agent_framework",
  ]);
  const shared = {
    "gen_ai.conversation.id": "c1",
    "gen_ai.request.model": "scripted",
    "gen_ai.request.temperature": 0.2,
    "gen_ai.request.max_tokens": 50,
    "gen_ai.response.finish_reasons": ["stop"],
  };
  expect(agent.attributes).toEqual({
    ...shared,
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.provider.name": "microsoft.agent_framework",
    "gen_ai.agent.id": "w",
    "gen_ai.agent.name": "w",
    "gen_ai.agent.description": "d",
    "gen_ai.tool.definitions": expect.stringMatching(
      /^\[\{"type":"function","name":"get_weather","description":"Weather","parameters"/,
    ),
    "gen_ai.usage.input_tokens": 22,
    "gen_ai.usage.output_tokens": 6,
  });
  expect(chat.attributes).toEqual({
    ...shared,
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.stream": true,
    "gen_ai.response.id": expect.stringMatching(/^chatcmpl-/),
    "gen_ai.response.model": "scripted",
    "gen_ai.response.time_to_first_chunk": expect.any(Number),
    "gen_ai.usage.input_tokens": 11,
    "gen_ai.usage.output_tokens": 5,
    "server.address": "127.0.0.1",
    "server.port": Number(new URL(model.url).port),
  });
  expect(toolSpan.attributes).toEqual({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "get_weather",
    "gen_ai.tool.call.id": expect.stringMatching(/^call_/),
    "gen_ai.tool.type": "function",
    "gen_ai.tool.description": "Weather",
    "agent_framework.function.invocation.duration": expect.any(Number),
  });
});

it("records no content by default, not even in errors", async () => {
  await weather().run("MARKER tools=1");
  await weather(undefined, failing).run("MARKER tools=1");
  expect(everything()).not.toMatch(/MARKER|Lisbon|w0/);
  const failed = spans().filter(({ status }) => status.code === SpanStatusCode.ERROR);
  expect(failed.map(({ name, attributes }) => [name, attributes["error.type"]])).toEqual([
    ["execute_tool get_weather", "StationError"],
  ]);
  expect(failed[0].events[0].attributes["exception.stacktrace"]).toMatch(/^StationError\n +at .*telemetry\.test\.ts/);
});

it("records content on spans and in log records when asked", async () => {
  await weather({ enableSensitiveData: true, sourceName: "my.app" }).run("tools=1 tokens=2");
  const [agent, first, toolSpan, second] = spans();
  expect(agent.instrumentationScope.name).toBe("my.app");
  expect(JSON.parse(agent.attributes["gen_ai.system_instructions"])).toEqual([
    { type: "text", content: "MARKER rules" },
  ]);
  expect(JSON.parse(agent.attributes["gen_ai.output.messages"]).map(({ role }) => role)).toEqual([
    "assistant",
    "tool",
    "assistant",
  ]);
  expect(JSON.parse(first.attributes["gen_ai.output.messages"])).toMatchObject([
    { finish_reason: "tool_call", parts: [{ type: "tool_call", name: "get_weather", arguments: { city: "Lisbon" } }] },
  ]);
  expect(toolSpan.attributes).toMatchObject({
    "gen_ai.tool.call.arguments": '{"city":"Lisbon"}',
    "gen_ai.tool.call.result": "MARKER sunny",
  });
  const under = (span) => records().filter((record) => record.spanContext.spanId === span.spanContext().spanId);
  expect(under(second).map(({ attributes }) => [attributes["event.name"], attributes.chat_message_index])).toEqual([
    ["gen_ai.system.message", 0],
    ["gen_ai.user.message", 1],
    ["gen_ai.assistant.message", 2],
    ["gen_ai.tool.message", 3],
    ["gen_ai.choice", 0],
  ]);
  expect(under(toolSpan).map(({ severityText }) => severityText)).toEqual(["INFO", "DEBUG", "INFO", "DEBUG", "INFO"]);
});

it.each([
  ["agent", [true, false, false]],
  ["chat", [false, true, false]],
  ["logs", [false, false, true]],
])("puts messages on %s alone", async (target, expected) => {
  await weather({ enableSensitiveData: true, contentOn: [target] }).run("hi");
  expect([...spans().map(({ attributes }) => "gen_ai.input.messages" in attributes), records().length > 0]).toEqual(
    expected,
  );
});

it("lets an explicit false beat the variable, also for agents inside", async () => {
  vi.stubEnv("ENABLE_SENSITIVE_DATA", "Yes");
  const tools = [weather({ enableSensitiveData: true }).asTool()];
  await new Agent({
    model: replies([call("w", { task: "MARKER" })], say("ok")),
    tools,
    telemetry: { enableSensitiveData: false },
  }).run("hi");
  expect(everything()).not.toContain("MARKER");
  await weather().run("hi");
  expect(everything()).toContain("MARKER");
});

it("emits nothing under ENABLE_INSTRUMENTATION=false", async () => {
  vi.stubEnv("ENABLE_INSTRUMENTATION", "false");
  await weather().run("tools=1");
  expect([spans(), records()]).toEqual([[], []]);
});

it("nests both rounds of a sub-agent under the tool", async () => {
  const boss = new Agent({
    name: "boss",
    model: replies([call("w", { task: "tools=1" })], say("ok")),
    tools: [weather().asTool()],
  });
  for await (const _ of boss.stream("hi"));
  expect(
    tree()
      .slice(2, 7)
      .map(([, parent]) => parent),
  ).toEqual(["invoke_agent boss", "execute_tool w", ...Array(3).fill("invoke_agent w")]);
});

it("records no metrics for calls that middleware marks as replayed", async () => {
  const mark = (call, next) => {
    call.attributes = { "devui.replayed": true };
    return next();
  };
  await weather().run("tools=1", { middleware: [{ chat: mark, tool: mark }] });
  expect(spans().filter(({ attributes }) => attributes["devui.replayed"])).toHaveLength(3);
  expect((await reader.collect()).resourceMetrics.scopeMetrics).toEqual([]);
});

it("records the histograms, failures too", async () => {
  await weather(undefined, failing).run("tools=1 tokens=5");
  await weather()
    .run("status=400")
    .catch(() => {});
  const all = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  const points = (name) => all.find(({ descriptor }) => descriptor.name === name).dataPoints;
  expect(
    points("gen_ai.client.token.usage").map(({ attributes, value }) => [attributes["gen_ai.token.type"], value.sum]),
  ).toEqual([
    ["input", 22],
    ["output", 6],
  ]);
  expect(points("gen_ai.client.token.usage")[0].value.buckets.boundaries.at(-1)).toBe(67108864);
  const durations = points("gen_ai.client.operation.duration");
  expect(durations.map(({ attributes, value }) => [attributes["error.type"], value.count])).toEqual([
    [undefined, 2],
    ["APICallError", 1],
  ]);
  expect(durations[0].value.buckets.boundaries).toEqual([
    0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92,
  ]);
  expect(points("gen_ai.client.operation.time_to_first_chunk")[0].value.count).toBe(2);
  expect(points("agent_framework.function.invocation.duration")[0].attributes).toEqual({
    "agent_framework.function.name": "get_weather",
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "get_weather",
    "gen_ai.tool.type": "function",
    "error.type": "StationError",
  });
});
