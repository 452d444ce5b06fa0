import { readFileSync } from "node:fs";
import { context, metrics, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { beforeEach, expect, it } from "vitest";
import { z } from "zod";
import { executor, WorkflowBuilder } from "../index.ts";

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

const exporter = new InMemorySpanExporter();
const reader = new Reader();
context.setGlobalContextManager(new AsyncLocalStorageContextManager());
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
beforeEach(() => exporter.reset());

const fail = () => {
  throw new RangeError("MARKER");
};
const relay = (id, to) => executor({ id, run: (message, ctx) => ctx.send(message, { to }) });
const sink = (id, input) => executor({ id, input, run: (message, ctx) => ctx.output(message) });
const chain = (steps, telemetry) => new WorkflowBuilder({ start: steps[0], telemetry }).addChain(steps);
function branch(start, ...edges) {
  const builder = new WorkflowBuilder({ start });
  for (const [target, when] of edges) builder.addEdge(start, target, { when });
  return builder;
}
const review = executor({
  id: "review",
  run: (text, ctx) => ctx.request(text, z.string()),
  onAnswer: (text, _, ctx) => ctx.send(text),
});

const GRAPHS = {
  chain: () => chain([relay("upper"), relay("reverse"), sink("output")]),
  fan(start = relay("start"), workers = ["worker_a", "worker_b", "worker_c"].map((id) => relay(id))) {
    return new WorkflowBuilder({ start }).addFanOut(start, workers).addFanIn(workers, sink("join"));
  },
  conditional: () =>
    branch(relay("classify"), [sink("spam"), (text) => text.includes("spam")], [sink("inbox"), () => true]),
  "type-mismatch": () => branch(relay("source"), [sink("wants_int", z.number())], [sink("wants_str", z.string())]),
  "target-mismatch": () => branch(relay("source", "right"), [sink("left")], [sink("right")]),
  "edge-exception": () => branch(relay("source"), [sink("output"), fail]),
  "executor-error": () => chain([relay("start"), executor({ id: "boom", run: fail }), sink("output")]),
  "request-info": () => chain([relay("draft"), review, sink("publish")]),
};

async function runToEnd(builder, input = "hello") {
  const workflow = builder.build();
  const result = await workflow.run(input).catch(() => undefined);
  const [request] = result?.requests ?? [];
  if (request) await workflow.resume(result.checkpoints, { answers: { [request.id]: "approved" } });
  return exporter.getFinishedSpans();
}

/** A line for each span. It leaves out where Python is known to differ: the session, and a fan-in's edge links. */
function outline(spans) {
  const byId = new Map(spans.filter(({ name }) => name !== "workflow.session").map((span) => [span.id, span]));
  const lines = [...byId.values()].map(({ name, parent, links, attributes, failed, events }) => {
    const status = attributes["edge_group.delivery_status"]?.replace("evaluated to ", "");
    const senders = name.includes("FanIn") ? [] : links.map((id) => byId.get(byId.get(id).parent).name);
    const source = name.startsWith("edge") && attributes["message.source_id"];
    return JSON.stringify([name, byId.get(parent)?.name, source, status, senders, failed, [...new Set(events)].sort()]);
  });
  return lines.sort();
}

function captured(name) {
  const body = JSON.parse(
    readFileSync(new URL(`../../testing/captures/workflow-${name}.traces.json`, import.meta.url), "utf8"),
  );
  const spans = body.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  return spans.map((span) => ({
    id: span.spanId,
    name: span.name,
    parent: span.parentSpanId,
    links: span.links?.map(({ spanId }) => spanId) ?? [],
    attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, value.stringValue])),
    failed: span.status?.code === 2,
    events: span.events?.map((event) => event.name) ?? [],
  }));
}

it.each(Object.keys(GRAPHS))("has the span tree of Microsoft Agent Framework for %s", async (name) => {
  const spans = await runToEnd(GRAPHS[name]());
  const ours = spans.map((span) => ({
    id: span.spanContext().spanId,
    name: span.name,
    parent: span.parentSpanContext?.spanId,
    links: span.links.map((link) => link.context.spanId),
    attributes: span.attributes,
    failed: span.status.code === 2,
    events: span.events.map((event) => event.name),
  }));
  expect(outline(ours)).toEqual(outline(captured(name)));

  const [session, ...others] = ours.filter((span) => span.name === "workflow.session");
  expect(others).toEqual([]);
  expect(session.events.at(-1)).toBe(session.failed ? "session.error" : "session.completed");
  for (const span of ours.filter((span) => span.name === "workflow.run")) expect(span.parent).toBe(session.id);
  for (const span of ours.filter(({ failed }) => failed)) expect(span.attributes["error.type"]).toBe("RangeError");
  const recorded = JSON.stringify(
    spans.map(({ attributes: { "workflow.definition": _, "devui.conditions": __, ...rest }, events, status }) => [
      rest,
      events,
      status,
    ]),
  );
  expect(recorded).not.toMatch(/MARKER|hello/);
});

it.each([
  [
    "conditional",
    { "devui.conditions": [expect.stringContaining('includes("spam")')], "devui.condition_results": ["false"] },
  ],
  [
    "type-mismatch",
    { "devui.refused_by": ["wants_int"], "devui.expected_types": ["number"], "devui.actual_type": "string" },
  ],
  ["fan", { "devui.awaited_sources": ["worker_b", "worker_c"], "edge_group.delivered": false, "devui.superstep": 3 }],
])("says why a message did not go on in %s", async (name, attributes) => {
  expect((await runToEnd(GRAPHS[name]())).map((span) => span.attributes)).toContainEqual(
    expect.objectContaining(attributes),
  );
});

it("links the edge that releases a fan-in to every send, and measures", async () => {
  const spans = await runToEnd(GRAPHS.fan());
  expect(spans.filter(({ name }) => name.includes("FanIn")).map(({ links }) => links.length)).toEqual([1, 1, 3]);
  const [scope] = (await reader.collect()).resourceMetrics.scopeMetrics;
  expect(scope.metrics.map(({ descriptor }) => descriptor.name).sort()).toEqual([
    "workflow.edge_group.deliveries",
    "workflow.executor.duration",
    "workflow.run.duration",
  ]);
});

it.each([
  ["disableWorkflowBuild", ["workflow.build"]],
  ["disableWorkflowRun", ["workflow.run", "workflow.session"]],
  ["disableExecutorProcess", ["executor.process"]],
  ["disableEdgeGroupProcess", ["edge_group.process"]],
  ["disableMessageSend", ["message.send"]],
])("%s removes only %o, and leaves no orphan", async (option, removed) => {
  const spans = await runToEnd(chain([relay("a"), sink("b")], { [option]: true }));
  const all = [
    "workflow.build",
    "workflow.run",
    "workflow.session",
    "executor.process",
    "edge_group.process",
    "message.send",
  ];
  expect(all.filter((kind) => !spans.some(({ name }) => name.startsWith(kind)))).toEqual(removed);
  const ids = [undefined, ...spans.map((span) => span.spanContext().spanId)];
  for (const span of spans) expect(ids).toContain(span.parentSpanContext?.spanId);
});

it("records content when asked to", async () => {
  const spans = await runToEnd(chain([relay("a"), sink("b")], { enableSensitiveData: true }));
  expect(Object.assign({}, ...spans.map(({ attributes }) => attributes))).toMatchObject({
    "executor.input": '"hello"',
    "executor.output": '["hello"]',
    "message.content": '"hello"',
  });
});
