import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { discover } from "../../catalog/discover.ts";
import { TEST_SUFFIX } from "../../runs/debug/test-file.ts";

/** The file itself, or the recordings anywhere below the folder. */
export function findRecordings(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no ${path}. Give a folder of agents, or a recording.`);
  if (!stats.isDirectory()) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const child = join(path, entry.name);
      return entry.isDirectory() ? findRecordings(child) : entry.name.toLowerCase().endsWith(TEST_SUFFIX) ? child : [];
    });
}

/** The nearest folder above a recording in which DevUI would find its entity. */
export function folderOfEntity(file: string, id: string): string {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    const mayHaveIt = readdirSync(folder).some((name) => name === id || name.startsWith(`${id}.`));
    if (mayHaveIt && discover(folder).sources.some((source) => source.id === id)) return folder;
  }
  throw new Error(
    `There is no entity "${id}" beside or above the recording. If it was renamed, change "entity" in the file.`,
  );
}
