// Each feature through each interface, at one size and at ten times that. Time should grow no faster than the work.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { CLI, cleanEnv, Devui } from "../server/testing/devui.ts";
import { rowsOf } from "../server/testing/live-client.ts";
import { agentFile } from "../server/testing/project.ts";
import { elapsedMs } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const workflowFile = (executors: number, edges: string) => `
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";
const relay = (id) => executor({ id, input: z.string(), run: async (text, ctx) => ctx.send(text + id.length) });
const steps = Array.from({ length: ${executors} }, (_, i) => relay("step_" + i));
const start = relay("start");
const end = executor({ id: "end", run: (_, ctx) => ctx.output("done") });
export const workflow = new WorkflowBuilder({ start, maxIterations: 1e5 })${edges}.build();`;

interface Case {
  sizes: [number, number];
  source(size: number): string;
  input(size: number): string;
}

const CASES: Record<string, Case> = {
  "executors in a chain": {
    sizes: [100, 1000],
    source: (size) => workflowFile(size, ".addChain([start, ...steps, end])"),
    input: () => "0",
  },
  "executors side by side": {
    sizes: [100, 1000],
    source: (size) => workflowFile(size, ".addFanOut(start, steps).addFanIn(steps, end)"),
    input: () => "0",
  },
  "rounds with 1 kB results": {
    sizes: [30, 300],
    source: () => agentFile('() => "result ".repeat(150)', { agent: "maxIterations: 500" }),
    input: (size) => `tools=${size}`,
  },
  "tool calls at once": { sizes: [100, 1000], source: () => agentFile(), input: (size) => `tools=1 parallel=${size}` },
  "MB in a tool result": {
    sizes: [1, 10],
    source: (size) =>
      agentFile(
        `() => JSON.stringify(Array.from({ length: ${size}e4 }, (_, id) => ({ id, text: "é word".repeat(12) })))`,
      ),
    input: () => "tools=1",
  },
};

async function timesOf({ source, input }: Case, size: number): Promise<Map<string, number>> {
  const devui = await Devui.start({ files: { "a.ts": source(size) } });
  const { dir, dataDir } = devui.project;
  const times = new Map<string, number>();
  const time = async (label: string, work: () => unknown) => times.set(label, await elapsedMs(work));
  async function call(path: string, init?: Parameters<Devui["fetch"]>[1]): Promise<Buffer> {
    const reply = await devui.fetch(path, init);
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    return Buffer.from(await reply.arrayBuffer());
  }
  const command = (...args: string[]) =>
    promisify(execFile)(process.execPath, [CLI, ...args], {
      cwd: dir,
      env: { ...cleanEnv(), OPENAI_BASE_URL: devui.model.url },
      maxBuffer: 2 ** 30,
    });
  try {
    await time("load", () => call("/chat/entities/a"));
    await respond(devui, "a", input(size));
    let conversation = "";
    await time("run, streamed", async () => {
      conversation = await respond(devui, "a", input(size));
    });
    const { id, traceId } = (await devui.json(`/chat/conversations/${conversation}/runs`)).items[0].run;
    const trace = `/api/traces/${traceId}`;
    await time("rows for the timeline", () => rowsOf(devui, traceId));
    const rows = await rowsOf(devui, traceId);
    await time("one span", () => call(`${trace}/spans/${rows.at(-2)?.id}`));
    await time("totals and cost", () => Promise.all([call(trace), call(`${trace}/cost`)]));
    await time("fingerprints to compare", () => call(`${trace}/fingerprints`));
    await time("the run's log", () => call(`/chat/runs/${id}`));
    await time("checkpoints", () => call(`/api/runs/${id}/checkpoints`));
    await time("conversation items", () => call(`/v1/conversations/${conversation}/items`));
    await time("index and search", async () => {
      while ((await devui.json("/api/traces?q=word")).behind > 0);
    });
    await time("replay", () => call(`/api/responses/resp_${id}/replay`, { json: {} }));
    const file = join(dataDir, "trace.json");
    await time("export", async () => writeFileSync(file, await call(`${trace}/otlp`)));
    await time("devui traces", () => command("traces", id, "--data-dir", dataDir));
    await time("devui import", () => command("import", file, "--data-dir", join(dataDir, "imported")));
    await time("devui run", () => command("run", "a", input(size), "--data-dir", join(dataDir, "ran")));
    await time("delete", () => call(`/v1/conversations/${conversation}`, { method: "DELETE" }));
  } finally {
    await devui.close();
  }
  return times;
}

for (const [name, example] of Object.entries(CASES)) {
  const [small, large] = [await timesOf(example, example.sizes[0]), await timesOf(example, example.sizes[1])];
  const cells = (values: number[]) =>
    values.map((value) => Math.round(value).toLocaleString("en").padStart(8)).join("");
  console.log(`  ${`${name}; ms`.padEnd(36)}${cells(example.sizes)}`);
  for (const [label, ms] of small) console.log(`    ${label.padEnd(34)}${cells([ms, large.get(label) as number])}`);
}
