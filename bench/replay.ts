// Replaying a run, replaying it after a save, and `devui test`, at the usual size and at ten times that.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, cleanEnv, Devui } from "../server/testing/devui.ts";
import { LiveClient } from "../server/testing/live-client.ts";
import { agentFile } from "../server/testing/project.ts";
import { elapsedMs, median, medianMs, report } from "./lib/measure.ts";

const source = (edit = 0) => agentFile(undefined, { prelude: `// ${edit}`, agent: "maxIterations: 1000" });
const devui = await Devui.start({ files: { "tester/agent.ts": source() } });

const respond = async (input: string): Promise<string> =>
  (await devui.json("/v1/responses", { model: "tester", input })).id;

async function replay(id: string): Promise<void> {
  const { requests } = devui.model.stats;
  const { status } = await devui.json(`/api/responses/${id}/replay`, {});
  if (status !== "completed" || devui.model.stats.requests !== requests)
    throw new Error(`The replay was ${status}, or live.`);
}

/** As a tab does it: it hears of the change, asks for the entity, and replays. */
async function afterSaveMs(id: string): Promise<number> {
  const tab = await LiveClient.connect(devui);
  const samples: number[] = [];
  for (let edit = 1; edit <= 7; edit++) {
    await sleep(1500);
    const work = async () => {
      devui.project.write({ "tester/agent.ts": source(edit) });
      await once(tab.socket, "message");
      await devui.json("/chat/entities/tester");
      await replay(id);
    };
    samples.push(await elapsedMs(work));
  }
  tab.socket.terminate();
  return median(samples);
}

async function testMs(file: string, count: number): Promise<number> {
  const { dir } = devui.project;
  for (let copy = 1; copy < count; copy++) copyFileSync(file, join(dir, `tester/${copy}.recording.json`));
  // It rejects unless every recording passes.
  return medianMs(() => promisify(execFile)(process.execPath, [CLI, "test", dir], { env: cleanEnv() }), {
    warm: 0,
    runs: 3,
  });
}

try {
  const long = await respond("tools=30");
  report("Replay a run of 30 rounds", await medianMs(() => replay(long)), "ms", "under 100");
  const huge = await respond("tools=300");
  report("Replay a run of 300 rounds", await medianMs(() => replay(huge), { warm: 1, runs: 3 }), "ms");
  report("From a save to the replayed result of 30 rounds", await afterSaveMs(long), "ms", "under 400");

  const short = await respond("tools=2");
  const { file } = await devui.json(`/api/runs/${short.replace("resp_", "")}/test`, { name: "first" });
  report("devui test, 100 recordings of 2 rounds", await testMs(file, 100), "ms", "under 3,000");
  report("devui test, 1,000 recordings of 2 rounds", await testMs(file, 1000), "ms");
} finally {
  await devui.close();
}
