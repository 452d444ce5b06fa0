import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { LOOPBACK_PEM, startCollector } from "../testing/collector.ts";
import { STAY_LOCAL } from "../testing/devui.ts";
import { devuiForTest, PATIENTLY } from "../testing/fixture.ts";
import { agentFile } from "../testing/project.ts";

const API = JSON.stringify(createRequire(import.meta.url).resolve("@opentelemetry/api"));

/** Puts a marker everywhere that the runtime, a library or the user's own code may put content. */
const leaky = agentFile(
  `({ city }) => {
    console.log("MARK-console");
    const span = trace.getTracer("library").startSpan("lookup", {
      attributes: { "ai.prompt": "MARK-ai", "input.value": "MARK-openinference", "gen_ai.prompt.0.content": "MARK-llmetry",
        "gen_ai.request.user": "MARK-user", "url.full": "http://x/?q=MARK-url", "account.balance": 7654321.5, "http.route": "/cities" },
      links: [{ context: trace.getActiveSpan().spanContext(), attributes: { note: "MARK-link" } }],
    });
    span.addEvent("said MARK-event-name", { text: "MARK-event" });
    span.recordException(new RangeError("MARK-library\\n    at MARK-frame (/a.js:1:1)"));
    span.setStatus({ code: 2, message: "MARK-status" }).end();
    throw new TypeError("MARK-error", { cause: new Error("x\\n    at MARK-cause (/b.js:1:1)\\nCaused by: MARK") });
  }`,
  { prelude: `import otel from ${API}; const { trace } = otel;`, agent: 'instructions: "MARK-instructions",' },
);

test.each(["grpc", "http/protobuf", "http/json"])(
  "over %s, three signals go out and no content does",
  async (protocol) => {
    const backend = await startCollector(protocol === "grpc" ? "grpc" : "http");
    const settings = `\uFEFFOTLP_ENDPOINT="${backend.url}"\r\nOTEL_EXPORTER_OTLP_PROTOCOL=${protocol}\r
OTEL_EXPORTER_OTLP_HEADERS=x-key=a%20b\r\nOTEL_EXPORTER_OTLP_COMPRESSION=gzip\r\nOTEL_SERVICE_NAME=shop\r\n`;
    const devui = await devuiForTest({ files: { "leaky.ts": leaky, ".env": settings } });
    const { run } = await devui.run("leaky", "MARK-prompt tools=1");
    const panel = await (await devui.fetch(`/api/traces/${run.traceId}/otlp`)).text();
    for (const place of ["prompt", "instructions", "ai", "error", "status"]) expect(panel).toContain(`MARK-${place}`);
    expect(await (await devui.fetch(`/api/traces/${run.traceId}/otlp?content=false`)).text()).not.toContain("MARK");
    expect(devui.output).toContain(`traces, metrics, logs to ${backend.url} (${protocol}), without content`);
    await devui.stop();

    expect(backend.text()).not.toMatch(/MARK|7654321/);
    const kept = ["shop", "invoke_agent tester", "gen_ai.usage.input_tokens", "TypeError", "leaky.ts:", "/cities"];
    for (const text of kept) expect(backend.text(/trace/)).toContain(text);
    expect(backend.text(/metrics/)).toContain("gen_ai.client.token.usage");
    expect(backend.text(/logs/)).toContain("get_weather failed: TypeError");
    for (const { headers } of backend.requests) expect(headers["x-key"]).toBe("a b");
  },
);

test("ENABLE_SENSITIVE_DATA=true lets content out", async () => {
  const backend = await startCollector();
  const env = { OTLP_ENDPOINT: backend.url, ENABLE_SENSITIVE_DATA: "true" };
  const devui = await devuiForTest({ files: { "leaky.ts": leaky }, env });
  await devui.run("leaky", "MARK-prompt tools=1");
  await devui.stop();
  expect(devui.output).toContain("(http/protobuf), with content");
  for (const place of ["prompt", "ai", "error"]) expect(backend.text(/traces/)).toContain(`MARK-${place}`);
  for (const place of ["prompt", "console"]) expect(backend.text(/logs/)).toContain(`MARK-${place}`);
});

test("an entity whose own .env forbids content keeps its console output from the panel and the backend", async () => {
  const backend = await startCollector();
  const files = {
    ".env": `OTLP_ENDPOINT=${backend.url}\nENABLE_SENSITIVE_DATA=true`,
    "quiet/.env": "ENABLE_SENSITIVE_DATA=false",
    "quiet/agent.ts": agentFile('() => { console.log("MARK-console"); return "MARK-result"; }'),
  };
  const devui = await devuiForTest({ files });
  const { run } = await devui.run("quiet", "MARK-prompt tools=1");
  const panel = await (await devui.fetch(`/api/traces/${run.traceId}/otlp?logs=true`)).text();
  await devui.stop();
  for (const text of [panel, backend.text()]) {
    expect(text).toContain("get_weather");
    expect(text).not.toContain("MARK");
  }
});

test("a backend that takes traces only is no error", async () => {
  const backend = await startCollector("grpc", ({ path }) => ({ status: path.includes("trace") ? undefined : 12 }));
  const env = { OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_METRIC_EXPORT_INTERVAL: "200" };
  const devui = await devuiForTest({ files: { "a.ts": agentFile() }, env });
  await devui.run("a", "tools=1");
  await expect
    .poll(async () => (await devui.json("/api/telemetry")).exports, PATIENTLY)
    .toMatchObject([{ state: "ok", sent: 4 }, ...Array(2).fill({ state: "unsupported", dropped: 0 })]);
  expect(devui.output).not.toContain("Telemetry for");
});

test("metrics add up across workers, and a crash loses none", async () => {
  const backend = await startCollector();
  const env = { OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  const devui = await devuiForTest({
    files: { "a.ts": agentFile("() => new Promise(() => setTimeout(() => process.exit(1), 200))") },
    env,
  });
  for (const prompt of ["hello", "tools=1", "hello"]) await devui.run("a", prompt);
  await devui.stop();
  const last = JSON.parse(backend.requests.findLast(({ path }) => path === "/v1/metrics").body);
  const duration = last.resourceMetrics[0].scopeMetrics[0].metrics.find(
    ({ name }) => name === "gen_ai.client.operation.duration",
  );
  expect(duration.histogram.dataPoints).toMatchObject([{ count: 3 }]);
  expect(backend.text(/traces/)).toContain("Interrupted");
});

test("a workflow's messages, and the errors that its warnings quote, stay in", async () => {
  const backend = await startCollector();
  const workflow = `
    import { executor, WorkflowBuilder } from "agent-devui";
    import { z } from "zod";
    const a = executor({ id: "a", input: z.string(), run: (text, ctx) => ctx.send(text) });
    const b = executor({ id: "b", input: z.string(), run: () => {} });
    const c = executor({ id: "c", input: z.string(), run: (text) => { throw new RangeError(text); } });
    const when = (text) => { throw new TypeError(text); };
    export const workflow = new WorkflowBuilder({ name: "w", start: a }).addSwitch(a, [{ when, to: b }, { to: c }]).build();`;
  const devui = await devuiForTest({ files: { "w.ts": workflow }, env: { OTLP_ENDPOINT: backend.url } });
  expect((await devui.run("w", { value: "MARK-input" })).view.status).toBe("failed");
  await devui.stop();
  for (const text of [
    "executor.process c",
    "RangeError",
    "counts as false: TypeError",
    "workflow.edge_group.deliveries",
  ])
    expect(backend.text()).toContain(text);
  expect(backend.text()).not.toContain("MARK");
});

test("--export zipkin sends through Zipkin's exporter", async () => {
  const backend = await startCollector();
  const env = { OTEL_EXPORTER_ZIPKIN_ENDPOINT: backend.url };
  const devui = await devuiForTest({ files: { "leaky.ts": leaky }, args: ["--tracing", "--export", "zipkin"], env });
  await devui.run("leaky", "MARK-prompt tools=1");
  await devui.stop();
  const spans = backend.requests.flatMap(({ path, body }) => (path === "/api/v2/spans" ? JSON.parse(body) : []));
  expect(spans).toHaveLength(5);
  expect(spans.at(-1)).toMatchObject({
    name: "invoke_agent tester",
    localEndpoint: { serviceName: "agent_framework" },
  });
  expect(spans.filter(({ timestamp }) => !Number.isInteger(timestamp))).toEqual([]);
  expect(backend.text()).not.toContain("MARK");
});

test("--export azure-monitor sends three signals through Azure's exporter, and outlasts a busy backend", async () => {
  let isBusy = true;
  const headers = { "content-type": "application/json", "retry-after-ms": "1" };
  const backend = await startCollector("https", () => ({ status: isBusy ? 503 : undefined, headers, body: "{}" }));
  const key = "00000000-0000-4000-8000-000000000001";
  const env = {
    APPLICATIONINSIGHTS_CONNECTION_STRING: `InstrumentationKey=${key};IngestionEndpoint=${backend.url}`,
    APPLICATION_INSIGHTS_NO_STATSBEAT: "true",
    NODE_EXTRA_CA_CERTS: LOOPBACK_PEM,
    NODE_OPTIONS: STAY_LOCAL,
    NO_PROXY: "127.0.0.1",
  };
  const args = ["--tracing", "--export", "azure-monitor"];
  const devui = await devuiForTest({ files: { "leaky.ts": leaky }, args, env });
  const { run } = await devui.run("leaky", "MARK-prompt tools=1");
  await expect.poll(() => devui.output, PATIENTLY).toContain("overloaded or unavailable");
  isBusy = false;
  await devui.stop();

  const envelopes = backend.requests.flatMap(({ body }) => JSON.parse(body));
  const namesOf = (type) => envelopes.flatMap(({ data }) => (data.baseType === type ? data.baseData.name : []));
  expect(new Set(envelopes.map(({ iKey }) => iKey))).toEqual(new Set([key]));
  expect(namesOf("RemoteDependencyData")).toHaveLength(5);
  expect(envelopes.find(({ data }) => data.baseData.name === "invoke_agent tester").tags).toMatchObject({
    "ai.operation.id": run.traceId,
    "ai.cloud.role": "agent_framework",
  });
  expect(backend.text()).toContain("gen_ai.client.token.usage");
  expect(backend.text()).toContain("Calling get_weather");
  expect(backend.text()).not.toContain("MARK");
  expect(devui.output).not.toContain("tried to reach");
});
