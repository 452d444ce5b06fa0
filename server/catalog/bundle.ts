import { createHash } from "node:crypto";
import { mkdirSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Loader, Plugin } from "esbuild";
import type { LoadFailure } from "../protocol/entity.ts";
import { externalPackages } from "./externals.ts";
import type { Inputs } from "./inputs.ts";
import { LoadError } from "./load-error.ts";
import { readText } from "./read-text.ts";

export interface Bundle {
  file: string;
  /** A hash of the entity's own source files. */
  codeVersion: string;
}

const LOADERS: Record<string, Loader | undefined> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
  ".js": "js",
  ".mjs": "js",
  ".cjs": "js",
  ".jsx": "jsx",
  ".json": "json",
  ".txt": "text",
  ".md": "text",
};

const REQUIRE = (file: string) =>
  `import { createRequire as __devuiRequire } from "node:module"; const require = __devuiRequire(${JSON.stringify(file)});`;

/** An import whose path is worked out at run time, which the bundler has left as it is. */
const LATE_IMPORT = /\bimport\((?!"[^"]*"\))|\bimport\.meta\.resolve\b/;

/** Has Node resolve those from the entity's file, since the bundle lies elsewhere. It takes a thread, so is rare. */
function resolveFrom(entry: string, bundled: string): string {
  const [from, to] = [bundled, entry].map((path) => JSON.stringify(pathToFileURL(path).href));
  const hook = `export const resolve = (name, context, next) =>
    next(name, context.parentURL === ${from} ? { ...context, parentURL: ${to} } : context);`;
  const url = JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`);
  return `import { register as __devuiRegister } from "node:module"; __devuiRegister(${url}); `;
}

/** Reads the user's own files, notes each as an input, and keeps each one's idea of where it is. */
function ownFiles(inputs: Inputs, texts: Map<string, string>): Plugin {
  return {
    name: "own-files",
    setup({ onLoad, esbuild }) {
      onLoad({ filter: /./, namespace: "file" }, async ({ path }) => {
        inputs.add(path);
        const loader = LOADERS[extname(path).toLowerCase()];
        if (!loader) return undefined;
        const contents = readText(path);
        texts.set(path, contents);
        if (loader === "json" || loader === "text" || !/import\.meta|__dirname|__filename/.test(contents))
          return { contents, loader };

        const [url, file, folder] = [pathToFileURL(path).href, path, dirname(path)].map((text) => JSON.stringify(text));
        const define = {
          "import.meta.url": url,
          "import.meta.filename": file,
          "import.meta.dirname": folder,
          __filename: file,
          __dirname: folder,
        };
        // If the file does not parse, the build says where.
        const located = await esbuild
          .transform(contents, { loader, define, sourcefile: path, sourcemap: "inline" })
          .catch(() => undefined);
        return located ? { contents: located.code, loader: "js" } : { contents, loader };
      });
    },
  };
}

/** Bundles an entity's own files into one module under `outDir`. Packages stay where they are. */
export async function bundle(entry: string, outDir: string, inputs: Inputs): Promise<Bundle> {
  const { build } = await import("esbuild");
  const texts = new Map<string, string>();
  const file = join(outDir, `${hash(entry)}.mjs`);
  const workingDir = dirname(entry);
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: workingDir,
    outfile: file,
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    target: `node${process.versions.node}`,
    // As Node resolves: no "module" field or condition.
    conditions: [],
    mainFields: ["main"],
    keepNames: true,
    treeShaking: false,
    sourcemap: "inline",
    sourcesContent: false,
    banner: { js: REQUIRE(entry) },
    logLevel: "silent",
    plugins: [externalPackages(), ownFiles(inputs, texts)],
  }).catch((error) => {
    throw new LoadError(describeBuildFailure(error, workingDir));
  });

  // A worker may be reading the last version.
  mkdirSync(outDir, { recursive: true });
  const [{ text }] = outputFiles;
  // The hook shares the banner's line, so the source map still holds.
  const hook = LATE_IMPORT.test(text) ? resolveFrom(entry, join(realpathSync(outDir), basename(file))) : "";
  writeFileSync(
    `${file}.new`,
    text.replace(/^(#!.*\n)?/, (shebang) => shebang + hook),
  );
  renameSync(`${file}.new`, file);
  const sources = [...texts.keys()].sort().map((path) => texts.get(path));
  return { file, codeVersion: hash(JSON.stringify(sources)) };
}

const hash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 12);

function describeBuildFailure(failure: BuildFailure, workingDir: string): LoadFailure {
  const { text, location } = failure.errors?.[0] ?? { text: failure.message };
  const missing = /^Could not resolve "(.*)"/.exec(text)?.[1];
  const advice = missing?.startsWith(".") ? "Check the path." : "Check the spelling, or install the package.";
  return {
    type: missing ? "ImportError" : "SyntaxError",
    message: missing ? `${text}. ${advice}` : text,
    location: location
      ? {
          file: resolve(workingDir, location.file),
          line: location.line,
          column: location.column + 1,
          lineText: location.lineText,
        }
      : undefined,
  };
}
