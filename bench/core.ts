// The main job: starting, reloading and running an agent, at the usual size and at ten times that.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Devui, type DevuiOptions, REPO } from "../server/testing/devui.ts";
import { LiveClient } from "../server/testing/live-client.ts";
import { agentFile } from "../server/testing/project.ts";
import { elapsedMs, median, medianMs, report } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const TURN = "tools=1 tokens=20";
const BENCH_ENTITIES = { dir: join(REPO, "bench/entities") };

async function withDevui(options: DevuiOptions, work: (devui: Devui) => Promise<unknown>): Promise<void> {
  const devui = await Devui.start(options);
  await work(devui).finally(() => devui.close());
}

async function launchMs(options: DevuiOptions, id: string): Promise<number> {
  const samples: number[] = [];
  for (let i = 0; i < 5; i++) {
    const began = performance.now();
    await withDevui(options, async (devui) => {
      await respond(devui, id, TURN);
      samples.push(performance.now() - began);
    });
  }
  return median(samples);
}

async function reloadMs(devui: Devui, id: string): Promise<number> {
  const tab = await LiveClient.connect(devui);
  const state = async () =>
    (await devui.json("/chat/entities")).entities.find((entity: { id: string }) => entity.id === id);
  await devui.json(`/chat/entities/${id}`);
  const samples: number[] = [];
  for (let edit = 0; edit < 7; edit++) {
    await sleep(1500);
    const { codeVersion } = await state();
    const began = performance.now();
    devui.project.write({ [`${id}.ts`]: agentFile(`() => ${edit}`) });
    for (let seen = tab.messages.length, now = { codeVersion }; now.codeVersion === codeVersion; now = await state()) {
      if (tab.messages.length === seen) await once(tab.socket, "message");
      seen = tab.messages.length;
    }
    samples.push(performance.now() - began);
  }
  tab.socket.terminate();
  return median(samples);
}

async function storedMb(devui: Devui): Promise<number> {
  await devui.stop();
  return statSync(join(devui.project.dataDir, "devui.db")).size / 1e6;
}

const html = readFileSync(join(REPO, "dist/web/index.html"), "utf8");
const scripts = [...html.matchAll(/assets\/[^"]+\.js/g)].map(([path]) => readFileSync(join(REPO, "dist/web", path)));
report(
  "JavaScript for first paint, gzipped",
  scripts.reduce((sum, script) => sum + gzipSync(script).length, 0) / 1000,
  "kB",
  "under 250",
);

report("launch to first finished turn", await launchMs(BENCH_ENTITIES, "bench_agent"), "ms", "under 500");
await withDevui({ files: { "a.ts": agentFile() } }, async (devui) =>
  report("save to reloaded", await reloadMs(devui, "a"), "ms", "under 200"),
);

await withDevui(BENCH_ENTITIES, async (devui) => {
  const time = (input: string, runs: number) =>
    medianMs(() => respond(devui, "bench_agent", input), { warm: runs >> 1, runs });
  report("turn with one tool call", await time(TURN, 31), "ms");
  report("turn with 30 tool rounds", await time("tools=30", 5), "ms");
  report("20,000 streamed tokens", await time("tokens=20000", 3), "ms");
  report("200,000 streamed tokens", await time("tokens=200000", 1), "ms");
});

const many = { files: Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`e${i}.ts`, agentFile()])) };
await withDevui(many, async (devui) => {
  report(
    "500 entities: restart to first finished turn",
    await elapsedMs(() => devui.restart().then(() => respond(devui, "e7", TURN))),
    "ms",
  );
  report("500 entities: save to reloaded", await reloadMs(devui, "e7"), "ms");
});

await withDevui(BENCH_ENTITIES, async (devui) => {
  const conversation = await respond(devui, "bench_agent", "hello");
  const samples: number[] = [];
  for (let turn = 1; turn < 1000; turn++)
    samples.push(await elapsedMs(() => respond(devui, "bench_agent", `turn ${turn}`, conversation)));
  report("conversation: turn 100", median(samples.slice(90, 110)), "ms");
  report("conversation: turn 1,000", median(samples.slice(-20)), "ms");
  report("conversation: stored after 1,000 turns", await storedMb(devui), "MB");
});

for (const rounds of [30, 300]) {
  await withDevui(
    { files: { "a.ts": agentFile('() => "result ".repeat(150) + Math.random()', { agent: "maxIterations: 500" }) } },
    async (devui) => {
      await respond(devui, "a", TURN);
      report(`${rounds} rounds with 1 kB results`, await elapsedMs(() => respond(devui, "a", `tools=${rounds}`)), "ms");
      report(`${rounds} rounds: stored`, await storedMb(devui), "MB");
    },
  );
}

await withDevui({ files: { "a.ts": agentFile('() => "0123456789".repeat(1e6)') } }, async (devui) => {
  await respond(devui, "a", "hello");
  report("turn with a 10 MB tool result", await elapsedMs(() => respond(devui, "a", TURN)), "ms");
  report("10 MB tool result: stored", await storedMb(devui), "MB");
});
