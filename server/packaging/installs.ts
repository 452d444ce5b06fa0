// Installs the package as users do, from a tarball and from the last commit, and runs what `devui init` writes.
// It needs the npm registry, so `.ci/run` calls it and `npm test` does not.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { VERSION } from "../protocol/version.ts";
import { cleanEnv, Devui, REPO } from "../testing/devui.ts";
import { Project } from "../testing/project.ts";

const MAX_INSTALLED_BYTES = 80e6;

async function check(source: "tarball" | "git"): Promise<void> {
  const project = new Project({ "../package.json": '{ "type": "module" }' });
  const run = (command: string, cwd = project.root) => execSync(command, { cwd, env: cleanEnv(), stdio: "pipe" });
  if (source === "tarball") run(`npm pack --pack-destination "${project.root}"`, REPO);
  const spec = source === "git" ? `git+${pathToFileURL(REPO).href}` : `./agent-devui-${VERSION}.tgz`;
  run(`npm install --no-audit --no-fund "${spec}"`);
  run("npx --no-install devui init");

  const modules = join(project.root, "node_modules");
  const entries = readdirSync(modules, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const bytes = entries.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
  assert.ok(bytes < MAX_INSTALLED_BYTES, `It installs to ${bytes} bytes`);

  const devui = await Devui.start({ dir: project.dir, cli: join(modules, "agent-devui/dist/cli.js") });
  try {
    assert.equal((await devui.run("weather", "Weather in Oslo?")).run.status, "completed");
    assert.equal((await devui.run("ticket_triage", { value: {} })).run.status, "completed");
    assert.match(await (await devui.fetch("/")).text(), /assets\/.+\.js/);
  } finally {
    await devui.close();
    project.remove();
  }
  console.log(`Node ${process.versions.node}, from ${source}: runs, and takes ${Math.round(bytes / 1e6)} MB`);
}

await check("tarball");
await check("git");
