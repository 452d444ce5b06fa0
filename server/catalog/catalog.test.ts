import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { REPO } from "../testing/devui.ts";
import { devuiForTest, PATIENTLY } from "../testing/fixture.ts";
import { rowsOf } from "../testing/live-client.ts";
import { agentFile } from "../testing/project.ts";

const toolOutput = async (devui, id) => (await devui.run(id, "tools=1 tokens=1")).view.items[0].result.output;
const listed = async (devui) => (await devui.json("/chat/entities")).entities;
const statusOf = async (devui, id) => (await listed(devui)).find((entity) => entity.id === id)?.status;

describe("loading", () => {
  it("finds files and folders that export an entity, and says why it skips others", async () => {
    const files = {
      "one.ts": agentFile(),
      "Two/Agent.TS": agentFile(),
      "three/index.mjs": agentFile().replace("export const agent =", "export default"),
      "helpers.ts": "export const x = 1;",
      "_draft.ts": agentFile(),
      "one.test.ts": agentFile(),
    };
    const devui = await devuiForTest({ files });
    const { entities, skipped } = await devui.json("/chat/entities");
    expect(entities.map(({ id }) => id).sort()).toEqual(["Two", "one", "three"]);
    expect(skipped).toEqual([{ file: "helpers.ts", reason: expect.stringMatching(/exports no/) }]);
    for (const { id } of entities) expect((await devui.json(`/chat/entities/${id}`)).status).toBe("ready");
  });

  it("keeps one entity's failure its own, with file, line and cause", async () => {
    const files = {
      "good.ts": agentFile(),
      "throws/agent.ts": agentFile(undefined, { prelude: 'import "./setup.ts";' }),
      "throws/setup.ts": 'const a: number = 1;\nthrow new RangeError("no config " + a);',
      "typo.ts": agentFile(undefined, { prelude: 'import { x } from "zodd"; x();' }),
      "syntax.ts": "export const agent = {\n  a b };",
      "wrong.ts": "export default new Map();",
      "exits.ts": agentFile(undefined, { prelude: "process.exit(3);" }),
    };
    const devui = await devuiForTest({ files });
    const errorOf = async (id) => (await devui.json(`/chat/entities/${id}`)).error;
    expect(await errorOf("throws")).toMatchObject({
      type: "RangeError",
      message: "no config 1",
      location: {
        file: join(devui.project.dir, "throws/setup.ts"),
        line: 2,
        lineText: expect.stringContaining("throw new"),
      },
    });
    expect(await errorOf("typo")).toMatchObject({ message: expect.stringContaining('"zodd"'), location: { line: 4 } });
    expect(await errorOf("syntax")).toMatchObject({ type: "SyntaxError", location: { line: 2 } });
    expect((await errorOf("wrong")).message).toMatch(/instance of Map/);
    expect((await errorOf("exits")).message).toMatch(/exited with code 3/);
    await expect(devui.begin("throws", "hi")).rejects.toThrow(/422.*setup\.ts:2.*no config/);
    expect((await devui.run("good", "hi")).view.status).toBe("completed");
  });

  it("resolves an import that is worked out at run time, and offers no channel to the server", async () => {
    const prelude = `
      const [{ plugin }] = await Promise.all(["./plugin.mjs"].map((path) => import(path)));
      process.send?.(null);`;
    const files = {
      "a/plugin.mjs": 'export const plugin = "found ";',
      "a/agent.ts": `#!/usr/bin/env node\n${agentFile('() => plugin + import.meta.resolve("./plugin.mjs")', { prelude })}`,
    };
    expect(await toolOutput(await devuiForTest({ files }), "a")).toMatch(/^found file:.*\/a\/plugin\.mjs$/);
  });

  it("runs code as plain Node would", async () => {
    const prelude = `
      import { readFileSync } from "node:fs";
      import { aliased } from "@lib/aliased";
      import legacy from "./legacy.cjs";
      import { fromPackage } from "local-package";
      import { DatabaseSync } from "@photostructure/sqlite";
      const notes = readFileSync(new URL("notes.txt", import.meta.url), "utf8");
      const native = new DatabaseSync(":memory:").prepare("SELECT 'native' AS v").get().v;`;
    const files = {
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@lib/*": ["./_lib/*"] } } }',
      "_lib/aliased.ts": 'export const aliased = import.meta.url.split("/").slice(-2).join("/");',
      "a/legacy.cjs":
        'module.exports = require("node:path").basename(__dirname) + require("local-package").fromPackage;',
      "a/notes.txt": "notes",
      "node_modules/local-package/index.js": 'exports.fromPackage = "package";',
      "a/agent.ts": agentFile("() => [aliased, legacy, fromPackage, notes, native].join()", { prelude }),
      "common.js":
        'const { Agent } = require("agent-devui");\nexports.agent = new Agent({ model: "openai-compatible/scripted" });',
    };
    const devui = await devuiForTest({ files });
    for (const name of ["@photostructure/sqlite", "node-gyp-build"]) {
      cpSync(join(REPO, "node_modules", name), join(devui.project.dir, "node_modules", name), {
        recursive: true,
        filter: (path) => !/\.[ch]$/.test(path),
      });
    }
    expect(await toolOutput(devui, "a")).toBe("_lib/aliased.ts,apackage,package,notes,native");
    expect((await devui.run("common", "hi")).view.status).toBe("completed");
  });

  it("provides zod whole, translations included", async () => {
    const execute = "() => (z.config(z.locales.de()), z.string().safeParse(1).error.issues[0].message)";
    expect(await toolOutput(await devuiForTest({ files: { "a.ts": agentFile(execute) } }), "a")).toMatch(
      /^Ungültige Eingabe/,
    );
  });

  it("layers the shell over the entity's .env over the folder's, however the files were saved", async () => {
    const show = agentFile(
      '() => ["A", "B", "C", "D", "DEVUI_AUTH_TOKEN"].map((name) => process.env[name] ?? "-").join()',
    );
    const files = {
      ".env": Buffer.from("\uFEFFA=folder\r\nB=folder\r\n\r\nC=folder\r\n", "utf16le"),
      "own/.env": "\uFEFFexport B=\"own # value\"\r\n# comment\r\nA='own'\r\nD = é\r\n",
      "own/agent.ts": show,
      "other.ts": show,
    };
    const devui = await devuiForTest({ files, env: { A: "shell", DEVUI_AUTH_TOKEN: "secret" } });
    expect(await toolOutput(devui, "own")).toBe("shell,own # value,folder,é,-");
    expect(await toolOutput(devui, "other")).toBe("shell,folder,folder,-,-");
  });

  it("nests a span that a tool opens through its own copy of the OTel API, and names a provider clash", async () => {
    const prelude = `
      import { trace } from "@opentelemetry/api";
      const taken = [];
      trace.setGlobalTracerProvider({ getTracer: (name) => taken.push(name) });`;
    const execute = '() => trace.getTracer("mine").startActiveSpan("query", (span) => (span.end(), taken.length))';
    const devui = await devuiForTest({ files: { "a.ts": agentFile(execute, { prelude }) } });
    cpSync(join(REPO, "node_modules/@opentelemetry/api"), join(devui.project.dir, "node_modules/@opentelemetry/api"), {
      recursive: true,
    });
    const { run, view } = await devui.run("a", "tools=1");
    const rows = await rowsOf(devui, run.traceId);
    expect(rows.find(({ name }) => name === "query").parentId).toBe(
      rows.find(({ category }) => category === "tool").id,
    );
    expect(view.items[0].result.output).toBe("0");
    expect((await devui.json("/chat/entities/a")).warnings).toEqual([expect.stringMatching(/own tracer provider/)]);
  });
});

describe("reloading", () => {
  const files = {
    "a.ts": agentFile("() => value", { prelude: 'import { value } from "../shared.ts";' }),
    "../shared.ts": 'export const value = "old";',
  };

  it("uses an imported file's new code for the very next message, and records the version", async () => {
    const devui = await devuiForTest({ files });
    const before = await devui.run("a", "tools=1");
    devui.project.write({ "../shared.ts": 'export const value = "new";' });
    const after = await devui.run("a", "tools=1");
    expect([before, after].map(({ view }) => view.items[0].result.output)).toEqual(["old", "new"]);
    expect(after.run.codeVersion).not.toBe(before.run.codeVersion);
  });

  it("recovers unasked from a syntax error, and from a missing file", async () => {
    const devui = await devuiForTest({ files });
    await devui.json("/chat/entities/a");
    const steps = [
      [{ "../shared.ts": "export const value = ;" }, "failed"],
      [{ "../shared.ts": "export const value = 1;" }, "ready"],
      [{ "../shared.ts": 'export * from "./later.ts";' }, "failed"],
      [{ "../later.ts": "export const value = 2;" }, "ready"],
    ];
    for (const [change, status] of steps) {
      devui.project.write(change);
      await expect.poll(() => statusOf(devui, "a"), PATIENTLY).toBe(status);
    }
    expect(await toolOutput(devui, "a")).toBe("2");
  });

  it("follows added and deleted entities", async () => {
    const devui = await devuiForTest({ files });
    const ids = async () => (await listed(devui)).map(({ id }) => id);
    devui.project.write({ "b/agent.ts": agentFile() });
    await expect.poll(ids, PATIENTLY).toEqual(["a", "b"]);
    rmSync(join(devui.project.dir, "a.ts"));
    await expect.poll(ids, PATIENTLY).toEqual(["b"]);
  });

  it("finds its folder again after it was gone, as on another git branch", async () => {
    const devui = await devuiForTest({ files });
    rmSync(devui.project.dir, { recursive: true });
    await expect.poll(() => listed(devui), PATIENTLY).toEqual([]);
    devui.project.write({ "b.ts": agentFile() });
    await expect.poll(() => statusOf(devui, "b"), PATIENTLY).toBe("idle");
  });

  it("does not reload for a file that the agent writes", async () => {
    const execute = '() => (writeFileSync(new URL("out.json", import.meta.url), "{}"), process.pid)';
    const devui = await devuiForTest({
      files: { "a/agent.ts": agentFile(execute, { prelude: 'import { writeFileSync } from "node:fs";' }) },
    });
    const pid = await toolOutput(devui, "a");
    await devui.run("a", "delay=100");
    expect(await toolOutput(devui, "a")).toBe(pid);
  });

  it("ends a run on the code that it started with", async () => {
    const waiting = (word) =>
      agentFile(
        `async () => { while (!existsSync("go")) await new Promise((r) => setTimeout(r, 10)); return "${word}"; }`,
        { prelude: 'import { existsSync } from "node:fs";' },
      );
    const devui = await devuiForTest({ files: { "a.ts": waiting("old") } });
    const first = await devui.begin("a", "tools=1");
    devui.project.write({ "a.ts": waiting("new") });
    const second = await devui.begin("a", "tools=1");
    devui.project.write({ "../go": "" });
    const views = await Promise.all([first, second].map((run) => devui.until(run)));
    expect(views.map(({ view }) => view.items[0].result.output)).toEqual(["old", "new"]);
  });

  it("keeps the first code under --no-reload", async () => {
    const devui = await devuiForTest({ files, args: ["--no-reload"] });
    await toolOutput(devui, "a");
    devui.project.write({ "../shared.ts": 'export const value = "new";' });
    expect(await toolOutput(devui, "a")).toBe("old");
  });
});
