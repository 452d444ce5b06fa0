import { createRequire, isBuiltin } from "node:module";
import { dirname, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { distFile, PACKAGE_DIR } from "./dist.ts";

const OUR_ZOD = dirname(createRequire(import.meta.url).resolve("zod/package.json"));
const PROVIDED = /^(agent-devui|zod)(\/|$)/;
const ASKED_BY_US = Symbol();

/** Leaves packages and native addons out of the bundle, under absolute paths, since the bundle lies elsewhere. */
export function externalPackages(): Plugin {
  return {
    name: "external-packages",
    setup(build) {
      build.onResolve(
        { filter: /^[^.]|\.node$|node_modules/ },
        async ({ path, kind, importer, resolveDir, pluginData }) => {
          if (pluginData === ASKED_BY_US || kind === "entry-point" || isBuiltin(path)) return undefined;
          const find = async (from: string) =>
            (await build.resolve(path, { kind, importer, resolveDir: from, pluginData: ASKED_BY_US })).path;

          let found = (await find(resolveDir)) || (PROVIDED.test(path) ? await find(PACKAGE_DIR) : "");
          if (path === "zod" && found.startsWith(OUR_ZOD + sep)) found = distFile("zod.js");
          // The rest is the user's own code, behind a tsconfig path or a workspace link, or is missing.
          const isPackage =
            PROVIDED.test(path) || found.includes(`${sep}node_modules${sep}`) || found.endsWith(".node");
          if (!found || !isPackage || /\.[cm]?tsx?$/.test(found)) return undefined;
          return { path: kind.startsWith("require") ? found : pathToFileURL(found).href, external: true };
        },
      );
    },
  };
}
