import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Devui } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { agentFile } from "../testing/project.ts";

it.each([
  [{ dir: "no such folder" }, /exited with 1.*There is no folder .*no such folder/s],
  [{ args: ["--host", "0.0.0.0"] }, /needs a token of your own/],
  [{ args: ["--host", "0.0.0.0", "--auth-token", "t", "--no-auth"] }, /needs a token of your own/],
  [{ args: ["--port", "70000"] }, /1 to 65535/],
])("refuses to start with %o", async (options, message) => {
  await expect(Devui.start(options)).rejects.toThrow(message);
});

it("says what to do about a taken port or data folder", async () => {
  const first = await devuiForTest();
  await expect(Devui.start({ args: ["--port", new URL(first.url).port] })).rejects.toThrow(/is taken.*--port/);
  await expect(Devui.start({ args: ["--data-dir", first.project.dataDir] })).rejects.toThrow(
    /Another DevUI.*--data-dir/,
  );
});

it("keeps its data private and out of git", async () => {
  const { dataDir } = (await devuiForTest()).project;
  expect(readFileSync(join(dataDir, ".gitignore"), "utf8")).toBe("*\n");
  for (const name of [".", "devui.db", "devui.db-wal", "developer.token"])
    expect(statSync(join(dataDir, name)).mode & 0o077).toBe(0);
});

it("leaves a damaged database as it is", async () => {
  const devui = await devuiForTest();
  await devui.json("/health");
  await devui.stop();
  const file = join(devui.project.dataDir, "devui.db");
  const garbage = "not a database ".repeat(500);
  writeFileSync(file, garbage);
  await expect(devui.restart()).rejects.toThrow(/is damaged and was left as it is/);
  expect(readFileSync(file, "utf8")).toBe(garbage);
});

it("goes on when the reader of its output has left", async () => {
  const devui = await devuiForTest({ files: { "a.ts": agentFile("() => console.log(1)") } });
  devui.process.stdout.destroy();
  for (const turn of [1, 2]) {
    devui.project.write({ ".env": `TURN=${turn}` });
    expect((await devui.run("a", "tools=3")).view.status).toBe("completed");
  }
});
