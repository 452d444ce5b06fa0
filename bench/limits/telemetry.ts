// Telemetry on its way in and out.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { gzipSync } from "node:zlib";
import grpc from "@grpc/grpc-js";
import protobuf from "protobufjs";
import type { ExportStatus, TelemetryStatus } from "../../server/protocol/telemetry.ts";
import type { Devui } from "../../server/testing/devui.ts";
import { hexId, jsonSpan, RECEIVER_ARGS, traceRequest } from "../../server/testing/otlp.ts";
import { command, complete, type Limit, MiB, oneStepWorkflow, send } from "./limit.ts";

const REQUEST = { under: 64 * MiB, past: 64 * MiB + 1, refusal: /413 .*64 MiB/ };
const FILE = { under: 256 * MiB, past: 256 * MiB + 1, refusal: /256 MiB/ };
const OBJECTS = { under: 3_990_000, past: 4_010_000, refusal: /413 .*4,000,000 objects/ };
const PROTOBUF = { "content-type": "application/x-protobuf" };
const SPAN_BYTES = 2048;

const noteOf = (id: number) => `${id} `.padEnd(SPAN_BYTES - 300, "Some words. ");

/** Spans of 2 kB in traces of 100, as JSON of just so many bytes. */
function jsonSpans(bytes: number, first = 1): string {
  const spanOf = (id: number) => jsonSpan(Math.ceil(id / 100), id, { note: noteOf(id) });
  const spans = Array.from({ length: bytes / SPAN_BYTES }, (_, index) => spanOf(first + index));
  return JSON.stringify(traceRequest(spans)).padEnd(bytes);
}

/** The collector's JSON Lines, with 1 MiB on each. */
const jsonLines = (bytes: number): string =>
  Array.from({ length: bytes / MiB }, (_, line) => jsonSpans(MiB, 1 + line * 1000).trim())
    .join("\n")
    .padEnd(bytes);

/** A protobuf field that holds bytes or a message. */
const field = (number: number, ...parts: Uint8Array[]): Buffer =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(Buffer.concat(parts))
      .finish(),
  );
const attribute = (key: string, value: Buffer) => field(9, field(1, Buffer.from(key)), field(2, value));
const idField = (number: number, hex: string) => field(number, Buffer.from(hex, "hex"));
const protobufSpan = (id: number, attributes: Buffer[]) =>
  field(
    2,
    idField(1, hexId(Math.ceil(id / 100), 32)),
    idField(2, hexId(id)),
    field(5, Buffer.from("span")),
    ...attributes,
  );
const protobufRequest = (spans: Buffer[]) => field(1, field(2, Buffer.concat(spans)));

/** Spans of 2 kB, and an unknown field that makes up the size. */
function protobufSpans(bytes: number): Buffer {
  const spanOf = (id: number) => protobufSpan(id, [attribute("note", field(1, Buffer.from(noteOf(id))))]);
  const request = protobufRequest(Array.from({ length: bytes / SPAN_BYTES }, (_, index) => spanOf(index + 1)));
  return Buffer.concat([request, field(15, Buffer.alloc(bytes - request.length - 5))]);
}

/** Rejects also when a part was rejected. */
async function post(devui: Devui, body: string | Buffer, headers = {}): Promise<void> {
  const reply = await send(devui, "/v1/traces", body, headers);
  if (reply.length > 2) throw new Error(reply.replace(/\p{C}/gu, ""));
}

const posting =
  (bodyFor: (size: number) => string | Buffer, headers = {}): Limit["prepare"] =>
  (devui, size) => {
    const body = bodyFor(size);
    return () => post(devui, body, headers);
  };

function nestedValue(levels: number): string | Buffer {
  let value: Buffer = field(1, Buffer.from("core"));
  for (let level = 0; level < levels; level++) value = field(5, field(1, value));
  return protobufRequest([protobufSpan(1, [attribute("deep", value)])]);
}

export const TELEMETRY_LIMITS: Limit[] = [
  { name: "OTLP: bytes of JSON", ...REQUEST, prepare: posting(jsonSpans) },
  { name: "OTLP: bytes of protobuf", ...REQUEST, prepare: posting(protobufSpans, PROTOBUF) },
  {
    name: "OTLP: bytes once inflated",
    ...REQUEST,
    prepare: posting((bytes) => gzipSync(jsonSpans(bytes)), { "content-encoding": "gzip" }),
  },
  {
    name: "OTLP: bytes over gRPC",
    ...REQUEST,
    refusal: /RESOURCE_EXHAUSTED/,
    options: { args: RECEIVER_ARGS },
    async prepare(devui, bytes) {
      const { host } = new URL((await devui.json("/api/telemetry")).receiver.grpc);
      const client = new grpc.Client(host, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
      const [path, body] = ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", protobufSpans(bytes)];
      const asIs = (given: Buffer) => given;
      return () =>
        new Promise((resolve, reject) =>
          client.makeUnaryRequest(path, asIs, asIs, body, (error) => (error ? reject(error) : resolve(undefined))),
        ).finally(() => client.close());
    },
  },
  {
    name: "OTLP: objects, as attributes",
    ...OBJECTS,
    prepare: posting((objects) => {
      // A span and an attribute are four objects each, with their ids and texts.
      const attributes = Array.from({ length: 50 }, (_, index) => attribute(`key${index}`, field(1, Buffer.from("v"))));
      return protobufRequest(Array.from({ length: objects / 204 }, (_, index) => protobufSpan(index + 1, attributes)));
    }, PROTOBUF),
  },
  {
    name: "OTLP: objects, as bare spans",
    ...OBJECTS,
    prepare: posting(
      (objects) => protobufRequest(Array.from({ length: objects / 4 }, (_, index) => protobufSpan(index + 1, []))),
      PROTOBUF,
    ),
  },
  {
    name: "OTLP: levels in a value",
    under: 30,
    past: 31,
    refusal: /deeper than 30/,
    prepare: posting(nestedValue, PROTOBUF),
  },
  {
    name: "OTLP: levels of protobuf",
    under: 30,
    past: 5000,
    refusal: /400 .*depth/,
    prepare: posting(nestedValue, PROTOBUF),
  },
  {
    name: "OTLP: MiB sent at once",
    under: 256,
    past: 768,
    refusal: /429 .*faster than it can be stored/,
    waitMs: 30_000,
    prepare(devui, size) {
      const bodies = Array.from({ length: size / 32 }, (_, index) =>
        Buffer.from(jsonSpans(32 * MiB, 1 + index * 100_000)),
      );
      return async () => {
        const replies = await Promise.allSettled(bodies.map((body) => post(devui, body)));
        for (const reply of replies) if (reply.status === "rejected") throw reply.reason;
      };
    },
  },
  {
    name: "import: bytes posted",
    ...FILE,
    prepare(devui, bytes) {
      const body = Buffer.from(jsonLines(bytes));
      return () => send(devui, "/api/import", body);
    },
  },
  {
    name: "import: bytes inflated by the command",
    ...FILE,
    prepare(devui, bytes) {
      devui.project.write({ "../spans.jsonl.gz": gzipSync(jsonLines(bytes), { level: 1 }) });
      return () => command(devui, "import", "spans.jsonl.gz");
    },
  },
  {
    name: "export: spans waiting for a backend",
    under: 99_000,
    past: 102_000,
    refusal: /dropped/,
    waitMs: 30_000,
    // A step makes three spans.
    options: {
      files: {
        "loop.ts": oneStepWorkflow("if (n > 3) ctx.send(n - 3)", {
          input: "z.number()",
          builder: "maxIterations: 1e6",
        }),
      },
    },
    async prepare(devui, spans) {
      const silent = createServer((socket) => socket.on("error", () => {}).unref()).unref();
      await once(silent.listen(0, "127.0.0.1"), "listening");
      devui.project.write({ ".env": `OTLP_ENDPOINT=http://127.0.0.1:${(silent.address() as AddressInfo).port}` });
      await devui.restart();
      return async () => {
        await complete(devui, JSON.stringify({ model: "loop", input: String(spans) }));
        const { exports } = await devui.json<TelemetryStatus>("/api/telemetry");
        const { queued, dropped } = exports.find(({ signal }) => signal === "traces") as ExportStatus;
        if (dropped > 0) throw new Error(`${queued} queued, ${dropped} dropped`);
      };
    },
  },
];
