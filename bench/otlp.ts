// Telemetry in and out: how fast spans are stored, what that costs a chat, and what forwarding adds to a turn.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Devui, REPO } from "../server/testing/devui.ts";
import { capture, postOtlp, RECEIVER_ARGS } from "../server/testing/otlp.ts";
import { elapsedMs, median, memoryMb, percentile, report } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const dir = join(REPO, "bench/entities");
const turn = (devui: Devui) => elapsedMs(() => respond(devui, "bench_agent", "tools=1 tokens=20"));

// A fan-out workflow as Agent Framework recorded it. Joined protobuf requests are one request.
const RECORDED = capture("workflow-fan.traces.pb");
const SPANS: { traceId: string }[] = JSON.parse(String(capture("workflow-fan.traces.json"))).resourceSpans[0]
  .scopeSpans[0].spans;
const COPIES = 512 / SPANS.length;
const PLACES_OF_IDS = [...new Set(SPANS.map(({ traceId }) => traceId))].map((id) => {
  const places: number[] = [];
  for (let at = RECORDED.indexOf(id, 0, "hex"); at >= 0; at = RECORDED.indexOf(id, at + 1, "hex")) places.push(at);
  return places;
});

/** 512 spans, as an SDK batches them, in traces with new random ids. */
function freshBatch(): Buffer {
  const batch = Buffer.concat(Array(COPIES).fill(RECORDED));
  for (let copy = 0; copy < COPIES; copy++) {
    for (const places of PLACES_OF_IDS) {
      const id = randomBytes(16);
      for (const at of places) id.copy(batch, copy * RECORDED.length + at);
    }
  }
  return batch;
}

/** Two senders, each waiting for its answer. Returns spans a second. */
async function flood(url: string, spans: number): Promise<number> {
  let left = spans;
  async function send() {
    while (left > 0) {
      left -= 512;
      const reply = await postOtlp(url, "traces", freshBatch());
      if (!reply.ok || (await reply.text())) throw new Error(`The receiver answered ${reply.status}`);
    }
  }
  const ms = await elapsedMs(() => Promise.all([send(), send()]));
  return (spans - left) / (ms / 1000);
}

/** Of the server's main thread, which a busy machine does not distort. Linux only. */
const cpuSeconds = (pid: number): number => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e9;

async function receiving(): Promise<void> {
  const devui = await Devui.start({ dir, args: ["--tracing", ...RECEIVER_ARGS] });
  const pid = devui.process.pid as number;
  const { http } = (await devui.json("/api/telemetry")).receiver;
  for (let i = 0; i < 20; i++) await turn(devui);
  await flood(http, 20_000);

  const cpuBefore = cpuSeconds(pid);
  report("spans received and stored", await flood(http, 200_000), "/s", "50,000");
  report("the same, per second of the server's CPU", 200_000 / (cpuSeconds(pid) - cpuBefore), "/s");
  report("memory after 220,000 spans", memoryMb(pid), "MB");

  let isFlooding = true;
  const flooding = flood(http, 780_000).finally(() => {
    isFlooding = false;
  });
  const turns: number[] = [];
  for (; isFlooding; await sleep(250)) turns.push(await turn(devui));
  report("spans received and stored up to a million, beside a chat", await flooding, "/s");
  report("a turn of that chat, median", median(turns), "ms");
  report("a turn of that chat, p95", percentile(turns, 0.95), "ms");
  report("memory after 1,000,000 spans", memoryMb(pid), "MB");
  report("store", (await devui.json("/api/telemetry")).store.bytes / 2 ** 20, "MB");
  await devui.close();
}

async function forwarding(): Promise<void> {
  const sink = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(sink.listen(0, "127.0.0.1"), "listening");
  const OTLP_ENDPOINT = `http://127.0.0.1:${(sink.address() as AddressInfo).port}`;
  const servers = [await Devui.start({ dir }), await Devui.start({ dir, env: { OTLP_ENDPOINT } })];
  const samples: number[][] = [[], []];
  // In turns, so that both meet the same noise.
  for (let i = 0; i < 600; i++) for (const [index, devui] of servers.entries()) samples[index].push(await turn(devui));
  const [plain, forwarded] = samples.map((times) => median(times.slice(100)));
  report("a turn", plain, "ms");
  report("what forwarding all three signals adds to it", 100 * (forwarded / plain - 1), "%", "under 10");
  for (const devui of servers) await devui.close();
  sink.close();
}

await receiving();
await forwarding();
