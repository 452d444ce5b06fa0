import { execFileSync, spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { devuiForTest, PATIENTLY } from "../testing/fixture.ts";
import { agentFile } from "../testing/project.ts";

// A limit on file size makes the kernel refuse the server's writes, as a full disk would.
const limitFiles = (devui, size) =>
  execFileSync("prlimit", [`--pid=${devui.process.pid}`, `--fsize=${size}:unlimited`]);

it.skipIf(spawnSync("prlimit", ["--version"]).error)(
  "says so when the disk is full, loses nothing, and goes on once it is not",
  async () => {
    const execute = 'async () => { while (!existsSync("go")) await new Promise((r) => setTimeout(r, 10)); }';
    const devui = await devuiForTest({
      files: { "a.ts": agentFile(execute, { prelude: 'import { existsSync } from "node:fs";' }) },
    });
    const before = await devui.run("a", "hello");
    const pending = devui.json("/v1/responses", { model: "a", input: "tools=1" });
    await expect.poll(() => devui.model.stats.requests, PATIENTLY).toBe(2);

    limitFiles(devui, 1);
    devui.project.write({ "../go": "" });
    const failed = await pending;
    expect(failed).toMatchObject({
      status: "failed",
      error: { message: expect.stringMatching(/could not be saved.*disk/i) },
    });
    await expect(devui.begin("a", "refused")).rejects.toThrow(/could not be saved.*disk/i);
    expect(await devui.until(before.run)).toEqual(before);

    limitFiles(devui, "unlimited");
    expect((await devui.until({ id: failed.id.replace("resp_", "") })).view.status).toBe("failed");
    expect((await devui.run("a", "again", before.run.conversationId)).view.status).toBe("completed");
    await devui.restart("SIGKILL");
    expect(await devui.until(before.run)).toEqual(before);
  },
);
