import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";
import { REPO } from "./testing/devui.ts";

const SHARED = ["protocol", "trace"];
const MAY_IMPORT = {
  "server/protocol": [],
  "server/trace": ["protocol"],
  "server/runtime": SHARED,
  "server/telemetry": SHARED,
  "server/worker": [...SHARED, "runtime", "telemetry"],
  "server/catalog": SHARED,
  "server/store": SHARED,
  "server/runs": [...SHARED, "catalog", "store"],
  "server/otlp": [...SHARED, "telemetry"],
  "server/http": [...SHARED, "runs", "catalog", "store", "otlp"],
  web: SHARED,
  agents: [],
};

function importsOf(folder) {
  const [top] = folder.split("/");
  const files = readdirSync(join(REPO, top), { recursive: true }).map((name) => join(top, name));
  return files
    .filter(
      (file) => file.startsWith(join(folder, "/")) && /\.tsx?$/.test(file) && !/\.(test|spec)\.ts$|e2e/.test(file),
    )
    .flatMap((file) => {
      const matches = readFileSync(join(REPO, file), "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm);
      return [...matches].map(([, path]) => ({ file, path }));
    });
}

it.each(Object.entries(MAY_IMPORT))("%s imports only from %o", (folder, allowed) => {
  const strays = importsOf(folder).filter(({ file, path }) => {
    const [top, name] = relative(".", join(dirname(file), path)).split(/[\\/]/);
    return path.startsWith(".") && top === "server" && `server/${name}` !== folder && !allowed.includes(name);
  });
  expect(strays).toEqual([]);
});

it("keeps Node out of what the browser loads", () => {
  const imports = ["server/protocol", "server/trace", "web"].flatMap(importsOf);
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ path }) => path.startsWith("node:") || builtinModules.includes(path))).toEqual([]);
});

it("keeps the OpenTelemetry SDK out of the runtime, and SQLite in the store", () => {
  expect(importsOf("server/runtime").filter(({ path }) => /^@opentelemetry\/(?!api)/.test(path))).toEqual([]);
  const users = importsOf("server").filter(({ file, path }) => path.includes("sqlite") && !file.includes("store"));
  expect(users).toEqual([]);
});
