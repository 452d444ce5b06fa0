// Long runs and sudden deaths. Each check throws if anything is lost or left behind. Linux only.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pendingRequests } from "../server/protocol/run-view.ts";
import { Devui } from "../server/testing/devui.ts";
import { LiveClient } from "../server/testing/live-client.ts";
import { isAlive } from "../server/testing/processes.ts";
import { agentFile } from "../server/testing/project.ts";
import { familyOf, memoryMb, report, workersOf } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const files = {
  "plain.ts": agentFile(),
  "failing.ts": agentFile('() => { throw new Error("no station"); }'),
  "guarded.ts": agentFile(undefined, { tool: "needsApproval: true" }),
  "steps.ts": `
    import { executor, WorkflowBuilder } from "agent-devui";
    import { z } from "zod";
    const steps = Array.from({ length: 8 }, (_, i) => executor({ id: "s" + i, input: z.number(), async run(waitMs, ctx) {
      if (waitMs) await new Promise((resolve) => setTimeout(resolve, waitMs));
      return i === 7 ? ctx.output("done") : ctx.send(waitMs);
    } }));
    export const workflow = new WorkflowBuilder({ name: "steps", start: steps[0] }).addChain(steps).build();`,
};

let seed = 1;
/** The same sequence on every run. */
function random(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const KINDS: ((devui: Devui) => Promise<unknown>)[] = [
  (devui) => respond(devui, "plain", "tools=1"),
  (devui) => respond(devui, "plain", "tools=2 parallel=3 tokens=200"),
  (devui) => respond(devui, "failing", "tools=1"),
  (devui) => respond(devui, "steps", "0"),
  async (devui) => assert.equal((await devui.run("plain", "status=400")).run.status, "failed"),
  async (devui) =>
    assert.equal(
      (await devui.json(`/chat/runs/${(await devui.begin("plain", "gap=5000")).id}/cancel`, {})).status,
      "cancelled",
    ),
  async (devui) => {
    const { run, view } = await devui.run("guarded", "tools=1");
    await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [pendingRequests(view)[0].id]: true } });
    assert.equal((await devui.until(run)).run.status, "completed");
  },
];

async function manyRuns(devui: Devui): Promise<void> {
  const pid = devui.process.pid as number;
  for (let done = 2000; done <= 10_000; done += 2000) {
    const client = async () => {
      for (let i = 0; i < 250; i++) await KINDS[Math.floor(random() * KINDS.length)](devui);
    };
    await Promise.all(Array.from({ length: 8 }, client));
    // Idle keep-alive connections close after five seconds.
    await sleep(6000);
    const handles = familyOf(pid).reduce((sum, member) => sum + readdirSync(`/proc/${member}/fd`).length, 0);
    report(`after ${done} mixed runs (${familyOf(pid).length} processes, ${handles} handles)`, memoryMb(pid), "MB");
  }
}

/** Starts runs, notes all that a tab is told, kills a process, and looks for all of it in the store. */
async function killRound(devui: Devui, conversationId: string): Promise<number> {
  const tab = await LiveClient.connect(devui);
  const runs = await Promise.all([
    devui.begin("plain", "tools=2 gap=4", conversationId),
    devui.begin("steps", { value: 12 }),
  ]);
  for (const run of runs) tab.follow("run", run.id);
  await sleep(random() * 150);
  const checkpointIds = async (): Promise<string[]> =>
    JSON.stringify(await devui.json(`/api/runs/${runs[1].id}/checkpoints`)).match(/"id":"[^"]+"/g) ?? [];
  const acknowledged = await checkpointIds();

  const pid = devui.process.pid as number;
  const workers = workersOf(pid);
  if (random() < 0.5) await devui.restart("SIGKILL");
  else for (const worker of workers) process.kill(worker, "SIGKILL");
  tab.socket.terminate();

  for (const run of runs) {
    const told = tab.messages.flatMap((message) =>
      message.type === "events" && message.runId === run.id ? message.events : [],
    );
    const { events, view } = await devui.until(run);
    assert.deepEqual(events.slice(0, told.length), told);
    assert.match(view.status, /^(completed|interrupted)$/);
  }
  assert.deepEqual((await checkpointIds()).slice(0, acknowledged.length), acknowledged);
  for (let waits = 0; workers.some(isAlive); waits++)
    assert.ok((await sleep(50, waits)) < 60, "a worker outlived its server");
  return tab.events.length + acknowledged.length;
}

async function manyKills(devui: Devui): Promise<void> {
  const conversationId = await respond(devui, "plain", "hello");
  let checked = 0;
  for (let round = 0; round < 100; round++) checked += await killRound(devui, conversationId);
  await respond(devui, "plain", "still there?", conversationId);
  assert.equal(devui.model.stats.lastBody?.messages.filter(({ role }) => role === "user").length, 102);
  report("events and checkpoints found again after 100 kills, with none lost", checked, "");
}

for (const check of [manyRuns, manyKills]) {
  const devui = await Devui.start({ files, args: ["--tracing"] });
  await check(devui).finally(() => devui.close());
}
