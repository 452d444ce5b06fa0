// Runs each script in this folder in a process of its own. `npm run bench -- core otlp` runs only those.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const folder = new URL(".", import.meta.url);
/** These take minutes, so they run only when named. */
const SLOW = ["limits", "race", "stress"];
const all = readdirSync(folder).flatMap((name) => (name !== "main.ts" && /^(.+)\.ts$/.exec(name)?.[1]) || []);
const asked = process.argv.slice(2);

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of asked.length > 0 ? asked : all.filter((name) => !SLOW.includes(name))) {
  console.log(`\n${name}`);
  const script = fileURLToPath(new URL(`${name}.ts`, folder));
  if (spawnSync(process.execPath, [...process.execArgv, script], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
