// Frameworks, their instrumentation and the MCP SDK are the user's dependencies, so they are found from the user's code.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { resolve } from "import-meta-resolve";
import { entityFile } from "./entity.ts";

class MissingPackageError extends Error {
  override name = "MissingPackageError";
}

/** The packages that one file can import. */
export class Packages {
  readonly #require: NodeJS.Require;
  readonly #imports = new Map<string, Promise<unknown>>();
  #isCommonJs = false;

  constructor(private readonly from = entityFile()) {
    this.#require = createRequire(from);
  }

  /** Undefined when the package is not installed. */
  versionOf(name: string): string | undefined {
    const manifests = this.#require.resolve.paths(name)?.map((folder) => join(folder, name, "package.json"));
    const manifest = manifests?.find(existsSync);
    return manifest && this.#require(manifest).version;
  }

  /** Throws unless the package is installed. `purpose` completes "… needs the package". */
  expect(name: string, purpose: string): string {
    const version = this.versionOf(name);
    if (version) return version;
    throw new MissingPackageError(`${purpose} needs the package ${name}. Run: npm install ${name}`);
  }

  /** A package has separate classes for `import` and `require`. Later loads get those that `name` was loaded as. */
  followFormatOf(name: string): void {
    this.#isCommonJs = this.#require.resolve(name) in this.#require.cache;
  }

  async load<Module>(specifier: string): Promise<Module> {
    if (this.#isCommonJs) return this.#require(specifier);
    if (!this.#imports.has(specifier))
      this.#imports.set(specifier, import(resolve(specifier, pathToFileURL(this.from).href)));
    return this.#imports.get(specifier) as Promise<Module>;
  }
}
