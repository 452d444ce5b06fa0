import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline as pipe } from "node:stream";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test } from "vitest";
import { startCollector } from "../testing/collector.ts";
import { PATIENTLY } from "../testing/fixture.ts";
import { addressOf, destinationsOf } from "./destinations.ts";
import { Pipeline } from "./pipeline.ts";

const routes = (...given) => destinationsOf(...given).map((to) => `${to.protocol} ${addressOf(to)}`);

test("the environment says where each signal goes", () => {
  expect(
    routes({
      APPLICATIONINSIGHTS_CONNECTION_STRING: "InstrumentationKey=k",
      OTEL_EXPORTER_ZIPKIN_ENDPOINT: "http://z.test",
      OTLP_ENDPOINT: " ",
    }),
  ).toEqual([]);
  for (const OTLP_ENDPOINT of ["http://localhost:4317", "localhost:4317"])
    expect(routes({ OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_ENDPOINT: "http://b.test" })).toEqual(
      Array(3).fill("grpc http://localhost:4317"),
    );
  expect(
    routes({
      OTEL_EXPORTER_OTLP_ENDPOINT: "https://user:secret@a.test/otlp/?key=secret",
      OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: "b.test/exact",
      OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: "http/json",
      OTEL_METRICS_EXPORTER: "none",
    }),
  ).toEqual(["http/protobuf https://a.test/otlp/v1/traces", "http/json https://b.test/exact"]);
  expect(routes({ OTLP_ENDPOINT: "http://a.test", OTEL_SDK_DISABLED: "true" })).toEqual([]);
  expect(() => routes({ OTLP_ENDPOINT: "ftp://a.test" })).toThrow("OTLP_ENDPOINT");
  expect(() => routes({ OTLP_ENDPOINT: "a.test", OTEL_EXPORTER_OTLP_PROTOCOL: "thrift" })).toThrow(
    'PROTOCOL is "thrift"',
  );
  expect(() => routes({}, ["azure-monitor"])).toThrow("APPLICATIONINSIGHTS_CONNECTION_STRING");
});

function pipelineTo({ url }, protocol = "http/json", more = {}) {
  const env = { OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_BSP_SCHEDULE_DELAY: "5", ...more };
  const troubles = [];
  const pipeline = new Pipeline(destinationsOf(env), env, { onTrouble: (text) => troubles.push(text) });
  onTestFinished(() => pipeline.close());
  const tracer = new BasicTracerProvider().getTracer("test");
  const add = (count, attributes = {}) => {
    for (let i = 0; i < count; i++) {
      const span = tracer.startSpan("step", { attributes });
      span.end();
      pipeline.addSpan(span);
    }
  };
  const reaches = (status) => expect.poll(() => pipeline.status[0], PATIENTLY).toMatchObject(status);
  return { pipeline, add, reaches, troubles };
}

test("a burst of 10,000 spans arrives whole", async () => {
  const backend = await startCollector();
  const { add, reaches } = pipelineTo(backend);
  add(10_000);
  await reaches({ state: "ok", sent: 10_000, queued: 0, dropped: 0 });
  expect(backend.text().match(/"step"/g)).toHaveLength(10_000);
});

test.each([
  ["http", "http/json", 503, 413],
  ["grpc", "grpc", 14, 8],
])(
  "over %s, a busy backend is tried again, and a span that is too large goes alone",
  async (kind, protocol, busy, tooLarge) => {
    let calls = 0;
    const backend = await startCollector(kind, ({ body }) => ({
      status: ++calls === 1 ? busy : body.length > 50_000 ? tooLarge : undefined,
    }));
    const { pipeline, add, reaches } = pipelineTo(backend, protocol);
    add(20);
    add(1, { text: "x".repeat(60_000) });
    add(20);
    await reaches({ sent: 40, dropped: 1, queued: 0 });
    expect(pipeline.status[0].lastError.message).toContain("too large");
  },
);

test("a gRPC backend that comes up late gets what has waited, even at the last flush", async () => {
  const backend = await startCollector("grpc");
  let isUp = false;
  const door = createServer((socket) => {
    if (!isUp) return socket.resetAndDestroy();
    pipe(socket, connect(new URL(backend.url).port, "127.0.0.1"), socket, () => {});
  });
  await once(door.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void door.close());
  const { pipeline, add, reaches } = pipelineTo({ url: `http://127.0.0.1:${door.address().port}` }, "grpc");
  add(3);
  await reaches({ state: "retrying", queued: 3 });
  isUp = true;
  await pipeline.close();
  expect(pipeline.status[0]).toMatchObject({ sent: 3, dropped: 0 });
});

test("Retry-After is honoured", async () => {
  const times = [];
  const backend = await startCollector("http", () =>
    times.push(Date.now()) === 1 ? { status: 429, headers: { "retry-after": "1" } } : {},
  );
  const { add, reaches } = pipelineTo(backend);
  add(1);
  await reaches({ sent: 1 });
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
});

test("a refusal and a partial success are counted, and not sent again", async () => {
  const partial = JSON.stringify({ partialSuccess: { rejectedSpans: "2", errorMessage: "too old" } });
  const answers = [{ status: 500, body: "broken" }, { body: partial }];
  const { add, reaches, troubles } = pipelineTo(await startCollector("http", () => answers.shift()));
  add(1);
  await reaches({ state: "failing", dropped: 1 });
  add(5);
  await reaches({ sent: 3, dropped: 3, queued: 0 });
  expect(troubles).toEqual([expect.stringMatching(/HTTP 500.*broken/), expect.stringContaining("too old")]);
});

test.each([
  ["grpc", "http/protobuf", "PROTOCOL=grpc"],
  ["http", "grpc", "PROTOCOL=http/protobuf"],
])("a %s port that is sent %s gets a hint", async (kind, protocol, hint) => {
  const { add, reaches } = pipelineTo(await startCollector(kind), protocol);
  add(1);
  await reaches({ sent: 0, lastError: { message: expect.stringContaining(hint) } });
});

test("a backend that hangs fills a bounded queue, and does not hold up the end", async () => {
  const { pipeline, add } = pipelineTo(await startCollector("http", () => "hang"), "http/json", {
    OTEL_BSP_MAX_QUEUE_SIZE: "10",
    OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
  });
  add(25);
  await pipeline.close();
  expect(pipeline.status[0]).toMatchObject({ sent: 0, queued: 10, dropped: 15 });
});
