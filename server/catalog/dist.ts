import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Found through the package's own name, which works from the sources and from any bundled chunk. */
export const PACKAGE_DIR = dirname(createRequire(import.meta.url).resolve("agent-devui/package.json"));

export const distFile = (name: string): string => join(PACKAGE_DIR, "dist", name);
