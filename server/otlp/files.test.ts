import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../protocol/failure.ts";
import { Feed } from "../runs/feed.ts";
import { Inbox } from "../runs/inbox.ts";
import { Store } from "../store/store.ts";
import { CLI } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { capture, capturePath } from "../testing/otlp.ts";
import { agentFile } from "../testing/project.ts";
import { spanOf } from "../testing/spans.ts";
import { contentOf } from "../trace/content.ts";
import { increments } from "../trace/metric.ts";
import { exportTrace, readTelemetryFile } from "./files.ts";

const read = (text) => readTelemetryFile(Buffer.from(text));
const [traces, logs] = ["traces", "logs"].map((signal) => JSON.parse(capture(`agent-tool.${signal}.json`)));
const lines = (indent) => [traces, logs].map((request) => JSON.stringify(request, null, indent)).join("\n");

test.each([
  ["a BOM, CRLF and blank lines", `\uFEFF\r\n${lines().replace("\n", "\r\n\r\n")}\r\n`],
  ["a leading line break", `\n${lines()}`],
  ["CR alone", lines().replace("\n", "\r")],
  ["a million blank lines at the end", lines() + "\n".repeat(1e6)],
  ["indentation", lines(2)],
  ["UTF-16", Buffer.from(`\uFEFF${lines("\t")}`, "utf16le")],
  ["gzip", gzipSync(lines())],
  ["a list", JSON.stringify([traces, logs], null, 2)],
])("a file with %s reads the same", async (_, saved) => {
  const clean = await read(lines());
  expect([clean.spans.length, clean.logs.length]).toEqual([4, 13]);
  expect(await read(saved)).toEqual(clean);
});

test("a file that cannot be read says why, and one that is cut short keeps its whole lines", async () => {
  for (const text of ["", "name,age", '{"data":[]}']) await expect(read(text)).rejects.toThrow("holds no telemetry");
  await expect(read('{"resourceSpans":[')).rejects.toThrow("not valid JSON");
  await expect(read(gzipSync(lines()).subarray(0, 99))).rejects.toThrow("cut short");
  expect(await read(lines().slice(0, -9))).toMatchObject({
    spans: { length: 4 },
    rejected: 1,
    problem: expect.stringContaining("entry 2"),
  });
  expect(await read(`${lines().slice(0, 90)}\n${lines()}`)).toMatchObject({ spans: { length: 4 }, rejected: 1 });
});

test("exponential buckets get bounds, and cumulative points add up once", async () => {
  const point = (time, count, scale, offset, bucketCounts) => ({
    startTimeUnixNano: 1,
    timeUnixNano: time,
    count,
    scale,
    positive: { offset, bucketCounts },
  });
  const dataPoints = [point(2e6, 3, 0, 0, [1, 2]), point(3e6, 5, -1, 0, [4, 1]), point(4e6, 1, 0, 0, [1])];
  const metric = { name: "m", exponentialHistogram: { aggregationTemporality: 2, dataPoints } };
  const store = new Store(":memory:");
  store.metrics.add(
    (await read(JSON.stringify({ resourceMetrics: [{ scopeMetrics: [{ metrics: [metric, metric] }] }] }))).metrics,
  );
  const [series] = store.metrics.series();
  expect(increments(series, store.metrics.points(series.key))).toMatchObject([
    { count: 3, bounds: [0, 1, 2, 4], counts: [0, 0, 1, 2, 0] },
    { count: 2, bounds: [0, 1, 4, 16], counts: [0, 0, 1, 1, 0] },
    { count: 1 },
  ]);
  expect(store.metrics.points(series.key, 3.5).map(({ timeMs }) => timeMs)).toEqual([3, 4]);
});

test("a damaged request is refused or stored, and what is stored can be shown and exported", async () => {
  const store = new Store(":memory:");
  const inbox = new Inbox(store, new Feed());
  const file = (extension) =>
    fc
      .constantFrom("agent-tool.traces", "agent-tool.logs", "agent-tool.metrics", "workflow-fan.traces")
      .map((name) => capture(`${name}.${extension}`));
  const flipped = fc
    .tuple(file("pb"), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 }))
    .map(([bytes, edits]) => {
      for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
      return bytes;
    });
  const replaced = fc
    .tuple(file("json"), fc.integer({ min: 2, max: 90 }), fc.jsonValue())
    .map(([bytes, every, junk]) => {
      let seen = 0;
      return Buffer.from(
        JSON.stringify(
          JSON.parse(bytes, (key, value) =>
            key && !/^(resource|scope)[A-Z]|^0$/.test(key) && ++seen % every === 0 ? junk : value,
          ),
        ),
      );
    });
  let stored = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(flipped, replaced), async (bytes) => {
      const batch = await readTelemetryFile(bytes).catch((error) => void expect(error).toBeInstanceOf(Refusal));
      if (!batch) return;
      await inbox.keep(batch);
      stored++;
      for (const { traceId, spanId } of batch.spans) contentOf(store.traces.detail(traceId, spanId));
      if (batch.spans.length > 0)
        expect((await read(exportTrace(batch, { withContent: true }))).spans).toHaveLength(batch.spans.length);
    }),
    { seed: 4, numRuns: 400 },
  );
  expect(stored).toBeGreaterThan(100);
});

test("devui import works beside a running server, and a filtered copy never replaces the original", async () => {
  const devui = await devuiForTest({ files: { "a.ts": agentFile() } });
  const { run } = await devui.run("a", "my secret");
  const exported = (query = "") => devui.fetch(`/api/traces/${run.traceId}/otlp${query}`).then((reply) => reply.text());
  const original = await exported("?logs=true");
  devui.project.write({ "filtered copy.json": await exported("?content=false"), "full.jsonl": original });
  // Nor does one that comes back over OTLP.
  await devui.json("/v1/traces", JSON.parse(await exported("?content=false")));

  const files = [
    ...["filtered copy.json", "full.jsonl", "missing.json"].map((name) => join(devui.project.dir, name)),
    capturePath("agent-tool.traces.pb"),
  ];
  const result = await promisify(execFile)(process.execPath, [
    CLI,
    "import",
    ...files,
    "--data-dir",
    devui.project.dataDir,
  ]).catch((failure) => failure);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("missing.json: There is no such file.") });
  expect(result.stdout).toContain("Imported 4 spans in 1 trace.");
  expect(await exported("?logs=true")).toBe(original);
  expect(await devui.json("/api/services")).toMatchObject([{ traceCount: 1 }]);
});

test("an export that could not be imported again is refused, and works without content", () => {
  const text = "x".repeat(2 ** 20);
  const spans = Array.from({ length: 257 }, (_, i) => spanOf(1, i + 1, { "gen_ai.input.messages": text }));
  expect(() => exportTrace({ spans, logs: [] }, { withContent: true })).toThrow("Export it without content");
  expect(exportTrace({ spans, logs: [] }, { withContent: false }).length).toBeLessThan(text.length);
});
