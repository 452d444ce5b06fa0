// Bundles the command, the library and the worker. They share chunks, and what is loaded lazily stays apart.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { anyApiVersion } from "./packaging/any-api-version.mjs";
import { lazyZodLocales } from "./packaging/lazy-zod-locales.mjs";
import { writeNotices } from "./packaging/notices.mjs";

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
/** Entities use the installed zod and MCP SDK. Our own zod loads faster, and `devui mcp` must work with no SDK installed. */
const OWN_COPIES = ["zod", "@modelcontextprotocol/sdk"];

rmSync("dist/chunks", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    cli: "server/cli/main.ts",
    index: "server/index.ts",
    telemetry: "server/telemetry/configure.ts",
    worker: "server/worker/main.ts",
    zod: "server/worker/zod.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !OWN_COPIES.includes(name)),
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  // Names stay, since errors are reported by class name.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  plugins: [anyApiVersion, lazyZodLocales],
  metafile: true,
  logLevel: "warning",
});
writeNotices("dist/THIRD-PARTY-NOTICES.md", Object.keys(metafile.inputs));
