import { existsSync, readdirSync, statSync } from "node:fs";
import { join, parse, relative } from "node:path";
import type { Entity, EntityList } from "../protocol/entity.ts";
import { readText } from "./read-text.ts";

export interface EntitySource {
  id: string;
  file: string;
  kind: Entity["kind"];
}

export interface Discovery {
  sources: EntitySource[];
  skipped: NonNullable<EntityList["skipped"]>;
  /** Where an entity could appear. */
  folders: string[];
}

const EXTENSIONS = [".ts", ".mts", ".js", ".mjs"];
const FOLDER_ENTRIES = ["agent", "workflow", "index"].flatMap((name) =>
  EXTENSIONS.map((extension) => name + extension),
);
const IGNORED = /^[._]|^node_modules$|\.(d|test|spec|config)\.\w+$/i;

/** Finds an export without running the file, and also in one that does not parse. */
const exportOf = (name: string): RegExp =>
  new RegExp(
    `\\bexport\\s+((const|let|var|(async\\s+)?function\\*?)\\s+(\\{[^}]*\\b)?|\\{[^}]*\\b)?${name}\\b|\\bexports\\.${name}\\b`,
  );
const EXPORTS = [
  ["agent", exportOf("agent")],
  ["workflow", exportOf("workflow")],
  ["unknown", exportOf("default")],
  ["unknown", /\bexport\s*\*\s*from|\bmodule\.exports\s*=/],
] as const;

function kindOf(file: string): Entity["kind"] | undefined {
  const code = readText(file);
  // LangGraph's own tools look for this name.
  const isGraph = code.includes("@langchain/langgraph") && exportOf("graph").test(code);
  return EXPORTS.find(([, pattern]) => pattern.test(code))?.[0] ?? (isGraph ? "workflow" : undefined);
}

/** Scans one level of the folder. It reads files and runs none. */
export function discover(directory: string): Discovery {
  const found: Discovery = { sources: [], skipped: [], folders: [directory] };
  const skip = (path: string, reason: string) => found.skipped.push({ file: relative(directory, path), reason });
  const files = new Map<string, string>();

  function add(id: string, file: string, kind: Entity["kind"] | undefined): void {
    const rival = files.get(id);
    if (!kind) skip(file, 'It exports no "agent", "workflow" or default.');
    else if (rival) skip(file, `${relative(directory, rival)} already has the id "${id}".`);
    else {
      files.set(id, file);
      found.sources.push({ id, file, kind });
    }
  }

  // The folder may be gone for a moment, as when git switches branches.
  for (const name of existsSync(directory) ? readdirSync(directory).sort() : []) {
    if (IGNORED.test(name)) continue;
    const path = join(directory, name);
    try {
      if (statSync(path).isDirectory()) {
        found.folders.push(path);
        const names = readdirSync(path);
        const entry = FOLDER_ENTRIES.map((wanted) => names.find((given) => given.toLowerCase() === wanted)).find(
          Boolean,
        );
        // A file named agent or workflow is meant as one, so a missing export is shown as its load error.
        if (entry)
          add(name, join(path, entry), kindOf(join(path, entry)) ?? (/^index/i.test(entry) ? undefined : "unknown"));
      } else if (EXTENSIONS.includes(parse(name).ext.toLowerCase())) add(parse(name).name, path, kindOf(path));
    } catch (error) {
      skip(path, (error as Error).message);
    }
  }
  return found;
}
