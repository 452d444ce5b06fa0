// Makes a fresh clone ready. Each named step does nothing when its result is up to date.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "./chromium.mjs";

const run = (command) => execSync(command, { stdio: "inherit" });
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const isOlder = (result, sources) => sources.some((source) => changedAt(source) > changedAt(result));

const steps = {
  packages() {
    if (isOlder("node_modules/.package-lock.json", ["package-lock.json"])) {
      // On Node 20 it would warn at length of the frameworks that only tests load.
      console.log("Installing packages…");
      run("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
    }
  },
  build() {
    const server = ["package-lock.json", ...filesIn("server")];
    if (isOlder("dist/cli.js", server)) run("npm run build:server");
    if (isOlder("dist/web/index.html", [...server, ...filesIn("web")])) run("npm run build:web");
  },
  types() {
    if (isOlder("dist/types/server/index.d.ts", ["dist/cli.js"])) run("npm run build:types");
  },
  async chromium() {
    const { chromium } = await import("@playwright/test");
    if (findChromium() || existsSync(chromium.executablePath())) return;
    if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
      run(
        "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium",
      );
    } else run("npx playwright install chromium");
  },
};

for (const name of process.argv.slice(2)) await steps[name]();
