import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { pendingRequests } from "../protocol/run-view.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { files } from "../testing/formats/entities.ts";
import { MIGRATIONS } from "./migrations.ts";

it.each(MIGRATIONS.map((_, index) => index + 1))(
  "opens a data folder of format %i, whole, and goes on from it",
  async (format) => {
    const fixture = (name) =>
      gunzipSync(readFileSync(new URL(`../testing/formats/format-${format}.${name}.gz`, import.meta.url)));
    const devui = await devuiForTest({ files });
    await devui.stop();
    const file = join(devui.project.dataDir, "devui.db");
    for (const suffix of ["-wal", "-shm"]) rmSync(file + suffix, { force: true });
    writeFileSync(file, fixture("db"));
    await devui.restart();

    const { replies, runs } = JSON.parse(fixture("json"));
    for (const [path, reply] of Object.entries(replies)) expect(await devui.json(path), path).toMatchObject(reply);

    await devui.run("chat", "and now?", runs[0].conversationId);
    expect(devui.model.stats.lastBody.messages.filter(({ role }) => role === "user")).toHaveLength(3);

    const endings = [];
    for (const run of runs.filter(({ status }) => status === "paused")) {
      const [{ id }] = pendingRequests((await devui.until(run)).view);
      await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [id]: true } });
      const { view } = await devui.until(run);
      endings.push([view.status, view.items.find(({ kind }) => kind === "output")?.data]);
    }
    expect(endings).toEqual([
      ["completed", undefined],
      ["completed", { answer: true, year: 1970 }],
    ]);
  },
);
