import { request } from "node:http";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import grpc from "@grpc/grpc-js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startCollector } from "../testing/collector.ts";
import { Devui } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { capture, hexId, jsonSpan, postOtlp, RECEIVER_ARGS, traceRequest } from "../testing/otlp.ts";
import { agentFile } from "../testing/project.ts";
import { MAX_NESTING, MAX_OBJECTS, MAX_REQUEST_BYTES, MAX_WAITING_BYTES } from "./limits.ts";
import { Receiver } from "./receiver.ts";

const GZIP = { "content-encoding": "gzip" };
const portsOf = async (devui) => (await devui.json("/api/telemetry")).receiver;
const traceOf = (devui, number, part = "") => devui.json(`/api/traces/${hexId(number, 32)}${part}`);
const spansOf = (otlp) => otlp.resourceSpans.flatMap((group) => group.scopeSpans.flatMap(({ spans }) => spans));
const runTraceOf = (name) => spansOf(JSON.parse(capture(`${name}.traces.json`))).at(-1).traceId;

describe("a receiver without entities", () => {
  let devui: Devui;
  let ports: { grpc: string; http: string };
  beforeAll(async () => {
    devui = await Devui.start({ args: RECEIVER_ARGS });
    ports = await portsOf(devui);
    return () => devui.close();
  });
  const post = (...rest) => postOtlp(ports.http, "traces", ...rest);

  function call(service, body, options = {}) {
    const client = new grpc.Client(new URL(ports.grpc).host, grpc.credentials.createInsecure(), {
      "grpc.enable_http_proxy": 0,
      ...options,
    });
    onTestFinished(() => client.close());
    const asIs = (bytes) => bytes;
    return promisify(client.makeUnaryRequest).call(
      client,
      `/opentelemetry.proto.collector.${service}/Export`,
      asIs,
      asIs,
      body,
    );
  }

  test("takes three signals over gRPC, plain and gzipped, and refuses by gRPC's codes", async () => {
    const gzip = { "grpc.default_compression_algorithm": 2 };
    expect(await call("trace.v1.TraceService", capture("agent-tool.traces.pb"), gzip)).toHaveLength(0);
    await call("logs.v1.LogsService", capture("agent-tool.logs.pb"));
    await call("metrics.v1.MetricsService", capture("agent-tool.metrics.pb"));
    const traceId = runTraceOf("agent-tool");
    const exported = spansOf(await devui.json(`/api/traces/${traceId}/otlp`));
    expect(exported).toMatchObject(spansOf(JSON.parse(capture("agent-tool.traces.json"))));
    expect((await devui.json(`/api/traces/${traceId}/spans/${exported[1].spanId}`)).logs).toHaveLength(3);

    await expect(call("trace.v1.TraceService", Buffer.from("\n\x7fcut"))).rejects.toMatchObject({ code: 3 });
    await expect(call("other.Service", Buffer.alloc(0))).rejects.toMatchObject({ code: 12 });
    await expect(call("trace.v1.TraceService", Buffer.alloc(MAX_REQUEST_BYTES + 1), gzip)).rejects.toMatchObject({
      code: 8,
    });
  });

  test("answers HTTP in the request's encoding", async () => {
    const binary = await post(gzipSync(capture("workflow-fan.traces.pb")), GZIP);
    expect([binary.status, binary.headers.get("content-type"), await binary.text()]).toEqual([
      200,
      "application/x-protobuf",
      "",
    ]);
    const text = await post(capture("workflow-chain.traces.json").toString(), {
      "content-type": "application/json; charset=utf-8",
    });
    expect([text.status, await text.text()]).toEqual([200, "{}"]);
    for (const empty of [{}, "", Buffer.alloc(0)]) expect((await post(empty)).status).toBe(200);

    const run = spansOf(await devui.json(`/api/traces/${runTraceOf("workflow-fan")}/otlp`)).at(-1);
    const workflowId = run.attributes.find(({ key }) => key === "workflow.id").value.stringValue;
    expect(await devui.json(`/api/workflows/${workflowId}/definition`)).toMatchObject({ start_executor_id: "start" });
  });

  test("keeps the valid half of a batch", async () => {
    const invalid = [{ spanId: "0".repeat(16) }, { traceId: "AAAAAAAAAAAAAAAAAAAAAQ==" }, { attributes: 5 }];
    const reply = await post(traceRequest([jsonSpan(1, 1), ...invalid.map((fields) => jsonSpan(1, 2, {}, fields))]));
    expect(await reply.json()).toEqual({
      partialSuccess: { rejectedSpans: "3", errorMessage: expect.stringContaining("spanId") },
    });
    expect(await traceOf(devui, 1)).toMatchObject({ spanCount: 1, service: "shop", inputTokens: null });
  });

  test("gives back every value as it came, with times as numbers or as text", async () => {
    const values = [
      { intValue: "9223372036854775807" },
      { intValue: "0" },
      { doubleValue: 1 },
      { doubleValue: "NaN" },
      { bytesValue: "AAEC" },
      { boolValue: false },
      { stringValue: "\0日本語🎉" },
      {},
      { kvlistValue: { values: [{ key: "__proto__", value: { arrayValue: { values: [{ doubleValue: 2 }] } } }] } },
    ];
    const attributes = values.map((value, index) => ({ key: index ? `key ${index}` : "__proto__", value }));
    const links = [{ traceId: hexId(9, 32), spanId: hexId(9), traceState: "b=2", flags: 769, attributes }];
    const details = {
      kind: 3,
      traceState: "a=1",
      flags: 257,
      droppedAttributesCount: 1,
      droppedEventsCount: 2,
      droppedLinksCount: 3,
    };
    const span = jsonSpan(2, 1, {}, { ...details, attributes, links, events: [], status: { code: 2, message: "no" } });
    const sent = {
      resourceSpans: [
        {
          resource: { attributes },
          schemaUrl: "r",
          scopeSpans: [{ scope: { name: "s", version: "1", attributes }, schemaUrl: "s", spans: [span] }],
        },
      ],
    };
    await post(
      JSON.stringify(sent)
        .replace(/"(\d{19})"/g, "$1")
        .replace('"kind":3', '"kind":"SPAN_KIND_CLIENT"'),
    );
    expect(await traceOf(devui, 2, "/otlp")).toEqual(sent);
  });

  test("joins spans that come in any order, from any service, and twice", async () => {
    const child = (id, parent) => jsonSpan(3, id, {}, { parentSpanId: hexId(parent) });
    for (const [span, service] of [
      [child(3, 2), "db"],
      [jsonSpan(3, 1), "front"],
      [child(2, 1), "api"],
      [child(3, 2), "db"],
    ])
      await post(traceRequest([span], service));
    expect(await traceOf(devui, 3)).toMatchObject({ spanCount: 3, name: "span 1", service: "front" });
    expect(await devui.json("/api/services")).toContainEqual({ name: "db", traceCount: 1 });
    expect((await devui.json("/api/traces?service=api")).items).toMatchObject([{ traceId: hexId(3, 32) }]);
  });

  test("refuses bad requests by the specification", async () => {
    const refusals = [
      [400, post("{nope")],
      [400, post({ resourceSpans: "none" })],
      [400, post(Buffer.from("\n\x7fcut"))],
      [400, post("{}", GZIP)],
      [413, post(gzipSync(Buffer.alloc(MAX_REQUEST_BYTES + 1)), GZIP)],
      [413, post(Buffer.from("\n\0".repeat(MAX_OBJECTS + 1)))],
      [413, post(`{"resourceSpans":[${"{},".repeat(MAX_OBJECTS)}{}]}`)],
      [415, post("{}", { "content-type": "text/plain" })],
      [415, post("{}", { "content-encoding": "br" })],
      [405, fetch(`${ports.http}/v1/traces`)],
    ];
    for (const [status, reply] of refusals) expect((await reply).status).toBe(status);
    expect(await (await post("{nope")).json()).toEqual({ code: 3, message: expect.stringContaining("JSON") });

    const value = Array.from({ length: MAX_NESTING + 1 }).reduce((inner) => ({ arrayValue: { values: [inner] } }), {});
    const deep = await post(traceRequest([jsonSpan(4, 1, {}, { attributes: [{ key: "deep", value }] })]));
    expect((await deep.json()).partialSuccess.errorMessage).toContain(`deeper than ${MAX_NESTING}`);
  });

  test("can only be written to, and not by a web page", async () => {
    for (const path of ["/", "/meta", "/api/services"]) expect((await fetch(ports.http + path)).status).toBe(404);
    expect((await post({}, { origin: "https://example.test" })).status).toBe(403);
    const headers = { host: "example.test", "content-type": "application/json" };
    const reply = await new Promise((resolve) =>
      request(`${ports.http}/v1/traces`, { method: "POST", headers }, resolve).end("{}"),
    );
    expect(reply.resume().statusCode).toBe(400);
  });

  test("the main port takes OTLP behind the token", async () => {
    const body = traceRequest([jsonSpan(5, 1)]);
    expect((await postOtlp(devui.url, "traces", body)).status).toBe(401);
    expect((await postOtlp(devui.url, "traces", body, { authorization: `Bearer ${devui.token}` })).status).toBe(200);
    expect((await traceOf(devui, 5)).spanCount).toBe(1);
  });

  test("a second receiver says that the port is taken", async () => {
    const taken = (name) => Devui.start({ args: [...RECEIVER_ARGS, `--otlp-${name}-port`, new URL(ports[name]).port] });
    for (const name of ["grpc", "http"])
      await expect(taken(name)).rejects.toThrow(new RegExp(`is taken.*--otlp-${name}-port`));
  });
});

test("an acknowledged batch survives kill -9", async () => {
  const devui = await devuiForTest({ args: RECEIVER_ARGS });
  await postOtlp(
    (await portsOf(devui)).http,
    "traces",
    traceRequest(Array.from({ length: 3000 }, (_, i) => jsonSpan(1, i + 1))),
  );
  await devui.restart("SIGKILL");
  expect((await traceOf(devui, 1)).spanCount).toBe(3000);
});

test("received telemetry stays local, and forwarding to our own receiver is refused", async () => {
  const backend = await startCollector();
  const devui = await devuiForTest({
    files: { "a.ts": agentFile() },
    args: ["--tracing", ...RECEIVER_ARGS],
    env: { OTLP_ENDPOINT: backend.url },
  });
  const { http } = await portsOf(devui);
  await postOtlp(http, "traces", traceRequest([jsonSpan(1, 1)], "neighbour"));
  await devui.run("a", "hello");
  await devui.stop();
  expect(backend.text()).toContain("invoke_agent");
  expect(backend.text()).not.toContain("neighbour");

  const args = [...RECEIVER_ARGS, "--otlp-http-port", new URL(http).port];
  await expect(Devui.start({ args, env: { OTLP_ENDPOINT: http.replace("127.0.0.1", "localhost") } })).rejects.toThrow(
    "own receiver",
  );
});

test("senders that outrun the store are asked to come back, and a full disk is not acknowledged", async () => {
  const request = { signal: "traces", encoding: "json", body: Buffer.alloc(MAX_REQUEST_BYTES, " ").fill("{}", 0, 2) };
  const stalled = new Receiver(() => new Promise(() => {}));
  for (let bytes = 0; bytes < MAX_WAITING_BYTES; bytes += MAX_REQUEST_BYTES) stalled.receive(request);
  await expect(stalled.receive(request)).rejects.toMatchObject({ status: 429 });
  const full = new Receiver(() => Promise.reject(new Error("disk full")));
  await expect(full.receive({ ...request, body: Buffer.alloc(0) })).rejects.toMatchObject({ status: 503 });
});

test("user mode receives nothing", async () => {
  await expect(Devui.start({ args: ["--mode", "user", ...RECEIVER_ARGS] })).rejects.toThrow("--otlp-receiver");
  const devui = await devuiForTest({ args: ["--mode", "user"] });
  expect((await devui.fetch("/v1/traces", { json: {} })).status).toBe(403);
});
