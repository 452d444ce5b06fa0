// The packed package, installed outside the checkout and used as the README says.
import { exec, execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { publint } from "publint";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cleanEnv, Devui, REPO } from "../testing/devui.ts";
import { Project } from "../testing/project.ts";

const project = new Project({ "../package.json": '{ "type": "module" }' });
const installed = join(project.root, "node_modules/agent-devui");
const here = { cwd: project.root, env: cleanEnv() };
const shell = promisify(exec);
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, here);
let packed: { filename: string; unpackedSize: number; files: { path: string }[] };

beforeAll(async () => {
  await shell("node .ci/ensure.mjs types", { cwd: REPO });
  const { stdout } = await shell(`npm pack --ignore-scripts --json --pack-destination "${project.root}"`, {
    cwd: REPO,
  });
  [packed] = JSON.parse(stdout.slice(stdout.search(/^\[$/m)));
  // The dependencies are linked from the checkout, so no registry is needed, and nothing else is within reach.
  const { dependencies } = JSON.parse(readFileSync(join(REPO, "package.json"), "utf8"));
  const links = Object.keys(dependencies).map((name) => `"${join(REPO, "node_modules", name)}"`);
  await shell(`npm install --offline --ignore-scripts --no-audit ./${packed.filename} ${links.join(" ")}`, here);
}, 120_000);
afterAll(() => project.remove());

test("it is small, passes publint, and holds the notices and no dot files", async () => {
  expect(packed.unpackedSize).toBeLessThan(20e6);
  expect(packed.files.filter(({ path }) => /(^|\/)\./.test(path))).toEqual([]);
  expect((await publint({ pkgDir: installed, pack: false, level: "warning" })).messages).toEqual([]);
  expect(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.md"), "utf8")).toMatch(/## fastify .*\n+MIT License/);
  expect(readFileSync(join(installed, "dist/web/THIRD-PARTY-NOTICES.md"), "utf8")).toMatch(
    /## react-dom .*\n+MIT License/,
  );
});

test("init writes an agent and a workflow that run, and never overwrites them", async () => {
  expect((await shell("npx --no-install devui init", here)).stdout).toContain("Wrote");
  project.write({ "ticket_triage.ts": `// Mine\n${readFileSync(join(project.dir, "ticket_triage.ts"))}` });
  await node(join(installed, "dist/cli.js"), "init");
  expect(readFileSync(join(project.dir, "ticket_triage.ts"), "utf8")).toMatch(/^\/\/ Mine/);

  const devui = await Devui.start({ dir: project.dir, cli: join(installed, "dist/cli.js") });
  onTestFinished(() => devui.close());
  for (const { run } of [
    await devui.run("weather", "Weather in Oslo?"),
    await devui.run("ticket_triage", { value: {} }),
  ]) {
    expect(run.status).toBe("completed");
    expect((await devui.json(`/api/traces/${run.traceId}`)).spanCount).toBeGreaterThan(3);
  }
  const [script] = /assets\/[^"]+\.js/.exec(await (await devui.fetch("/")).text());
  expect((await devui.fetch(`/${script}`)).status).toBe(200);
});

test("devui mcp needs no other package", async () => {
  const client = new Client({ name: "assistant", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: join(project.root, "node_modules/.bin/devui"), args: ["mcp"] }),
  );
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("get_run");
});

test("its types are exact, and need no other package", async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    skipLibCheck: false,
    types: [],
  };
  project.write({
    "../tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.ts"] }),
    "../use.ts": `
      import { Agent, serve, tool } from "agent-devui";
      import { z } from "zod";
      // @ts-expect-error
      tool({ name: "add", input: z.object({ a: z.number() }), execute: ({ a }) => a.toUpperCase() });
      const agent = new Agent({ model: "openai/any", output: z.object({ n: z.number() }) });
      const n: number | undefined = (await agent.run("Hi")).value?.n;
      // @ts-expect-error
      (await agent.run("Hi")).value?.m;
      // @ts-expect-error
      await serve({ entities: [agent], mode: "guest" });`,
  });
  const { stdout } = await node(join(REPO, "node_modules/typescript/bin/tsc")).catch((failure) => failure);
  expect(stdout).toBe("");
});

test("importing the runtime loads no server code", () => {
  const loaded = new Set([join(installed, "dist/index.js")]);
  for (const file of loaded) {
    const code = readFileSync(file, "utf8");
    expect(code).not.toMatch(/FST_ERR|from\s*"(@photostructure\/sqlite|esbuild)"/);
    for (const [, path] of code.matchAll(/(?:from|import)\s*"(\.[^"]+)"/g)) loaded.add(join(file, "..", path));
  }
  expect(loaded.size).toBeGreaterThan(1);
});
