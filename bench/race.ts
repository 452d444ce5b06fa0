// Gives several dev servers the same work over HTTP and prints their figures side by side. Linux only.
//
//   npx tsx bench/race.ts [--only turn,chain] [NAME:DIALECT:'COMMAND' ...]
//
// Each COMMAND starts a peer. It runs in a shell with PORT, OPENAI_BASE_URL (the scripted model) and DATA_DIR (empty)
// set, and must serve the equivalents of bench/entities. Every workload gets a fresh server, and replies are streamed
// and checked. "floor" is the same model traffic with no server in between.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { DIALECTS } from "./lib/dialects.ts";
import { familyOf, median, memoryMb } from "./lib/measure.ts";

interface Target {
  name: string;
  dialect: string;
  command: string;
}

interface Workload {
  id: string;
  input: string;
  expect: RegExp;
  warm: number;
  runs: number;
  clients?: number;
  each?: number;
}

type Figures = Record<string, number>;

const OURS =
  "ours:responses:node dist/cli.js bench/entities --tracing --no-auth --no-open --port $PORT --data-dir $DATA_DIR";

const TURN = { id: "bench_agent", input: "tools=1 tokens=20", expect: /w19 / };
const WORKLOADS: Record<string, Workload> = {
  turn: { ...TURN, warm: 10, runs: 31 },
  loop: { id: "bench_agent", input: "tools=30 tokens=20", expect: /w19 /, warm: 2, runs: 5 },
  stream: { id: "bench_agent", input: "tokens=20000", expect: /w19999 /, warm: 1, runs: 3 },
  chain: { id: "bench_chain", input: "0", expect: /s(tep_)?99/, warm: 3, runs: 7 },
  fan: { id: "bench_fan", input: "0", expect: /join/, warm: 3, runs: 7 },
  crowd: { ...TURN, warm: 10, runs: 1, clients: 20, each: 10 },
};
const LABELS = {
  start: "launch to first finished agent turn, ms",
  turn: "agent turn with one tool call, ms",
  loop: "agent turn with 30 tool rounds, ms",
  stream: "20,000 streamed tokens, ms",
  chain: "workflow, chain of 100, ms",
  fan: "workflow, fan-out to 50 and in, ms",
  crowd: "200 turns from 20 clients, ms",
  memory: "memory after those (PSS, all processes), MB",
};

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function launch({ dialect, command }: Target, modelUrl: string) {
  const [port, dataDir] = [await freePort(), mkdtempSync(join(tmpdir(), "race-"))];
  const env = { ...process.env, PORT: String(port), OPENAI_BASE_URL: modelUrl, DATA_DIR: dataDir };
  const began = performance.now();
  const child = spawn("sh", ["-c", command], { env, stdio: "ignore" });
  const stop = async () => {
    for (const pid of child.exitCode === null ? familyOf(child.pid as number) : []) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {} // already gone
    }
    await sleep(100);
    rmSync(dataDir, { recursive: true, force: true });
  };
  const run = async ({ id, input, expect }: Pick<Workload, "id" | "input" | "expect">) => {
    const reply = await DIALECTS[dialect].run(`http://127.0.0.1:${port}`, id, input, modelUrl);
    if (!expect.test(reply) || DIALECTS[dialect].failure.test(reply))
      throw new Error(`wrong reply from ${id}: ${reply.slice(-200)}`);
  };
  for (;;) {
    try {
      await run(TURN);
      return { run, stop, pid: child.pid as number, startMs: performance.now() - began };
    } catch (error) {
      if (child.exitCode === null && performance.now() - began < 90_000) await sleep(10);
      else throw await stop().then(() => error);
    }
  }
}

async function measure(target: Target, keys: string[], modelUrl: string): Promise<Figures> {
  const figures: Figures = {};
  const starts: number[] = [];
  for (const key of keys) {
    const { clients = 1, each = 1, ...work } = WORKLOADS[key];
    if (target.dialect === "floor" && work.id !== "bench_agent") continue;
    const server = await launch(target, modelUrl);
    try {
      starts.push(server.startMs);
      for (let i = 0; i < work.warm; i++) await server.run(work);
      const samples = [];
      for (let i = 0; i < work.runs; i++) {
        const began = performance.now();
        await Promise.all(
          Array.from({ length: clients }, async () => {
            for (let j = 0; j < each; j++) await server.run(work);
          }),
        );
        samples.push(performance.now() - began);
      }
      figures[key] = median(samples);
      if (key === "crowd" && target.dialect !== "floor") figures.memory = memoryMb(server.pid);
    } finally {
      await server.stop();
    }
  }
  return target.dialect === "floor" ? figures : { start: median(starts), ...figures };
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string" } } });
const targets = [OURS, ...positionals, "floor:floor:exec sleep 600"].map((word) => {
  const [name, dialect, ...command] = word.split(":");
  return { name, dialect, command: command.join(":") };
});
const model = spawn(process.execPath, [
  ...process.execArgv,
  fileURLToPath(new URL("lib/model-process.ts", import.meta.url)),
]);
const results: Record<string, Figures> = {};
try {
  const modelUrl = String((await once(model.stdout, "data"))[0]).trim();
  const keys = values.only?.split(",") ?? Object.keys(WORKLOADS);
  for (const target of targets) results[target.name] = await measure(target, keys, modelUrl);
} finally {
  model.kill();
}

const cell = (n?: number) => (n === undefined ? "" : n.toFixed(n < 100 ? 1 : 0));
console.log(`| | ${Object.keys(results).join(" | ")} |\n|-${"|-".repeat(targets.length)}|`);
for (const [key, label] of Object.entries(LABELS)) {
  console.log(
    `| ${label} | ${Object.values(results)
      .map((figures) => cell(figures[key]))
      .join(" | ")} |`,
  );
}
