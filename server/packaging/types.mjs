// Writes dist/types: the declarations that the package's entry can reach. Those of bundled packages are copied in,
// since users do not have these packages.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { moduleResolve } from "import-meta-resolve";
import { writeNotices } from "./notices.mjs";

const EMITTED = resolve("dist/emitted");
const TYPES = resolve("dist/types");
const IMPORT = /(^(?:import|export)\b[^;"']*\bfrom |^import |\bimport\()["']([^"']+)["']/gm;

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

function declarationOf(specifier, importer) {
  const path = specifier.startsWith(".")
    ? resolve(dirname(importer), specifier)
    : fileURLToPath(moduleResolve(specifier, pathToFileURL(importer), new Set(["types", "import"])));
  const candidates = [path.replace(/(?:\.d)?\.([cm]?)[jt]s$/, ".d.$1ts"), `${path}.d.ts`, join(path, "index.d.ts")];
  return candidates.find((candidate) => /ts$/.test(candidate) && existsSync(candidate));
}

const placeOf = (file) =>
  file.startsWith(EMITTED)
    ? join(TYPES, relative(EMITTED, file))
    : join(TYPES, "bundled", file.split(`node_modules${sep}`).at(-1));

rmSync(TYPES, { recursive: true, force: true });
execSync(`tsc -p server/packaging/tsconfig.json --outDir "${EMITTED}"`, { stdio: "inherit" });

const reached = new Set([join(EMITTED, "server/index.d.ts")]);
for (const file of reached) {
  const place = placeOf(file);
  const text = readFileSync(file, "utf8").replace(IMPORT, (statement, start, specifier) => {
    if (isBuiltin(specifier) || specifier.split("/")[0] in dependencies) return statement;
    const target = declarationOf(specifier, file);
    reached.add(target);
    const path = relative(dirname(place), placeOf(target)).replaceAll(sep, "/");
    return `${start}"./${path.replace(/\.d\.([cm]?)ts$/, ".$1js")}"`;
  });
  mkdirSync(dirname(place), { recursive: true });
  writeFileSync(place, text.replace(/^\/\/# sourceMappingURL.*/m, ""));
}
rmSync(EMITTED, { recursive: true });
writeNotices(join(TYPES, "THIRD-PARTY-NOTICES.md"), reached);
