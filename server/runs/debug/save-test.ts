import { existsSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import type { SaveTest } from "../../protocol/debug-requests.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { Run } from "../../protocol/run.ts";
import type { Store } from "../../store/store.ts";
import { offlineRecording, record } from "./record.ts";
import { secretPattern } from "./secrets.ts";
import { formatTest, TEST_SUFFIX } from "./test-file.ts";

const DEFAULT_MASK = ["@time", "@uuid"];

/** Writes the run beside its entity, and returns the file. */
export function saveTest(catalog: Catalog, store: Store, run: Run, { name, tools, overwrite }: SaveTest): string {
  const { directory, entities } = catalog.list();
  const path = entities.find(({ id }) => id === run.entityId)?.path;
  if (!path) throw new Refusal(409, "cannot_save", `"${run.entityId}" has no file that a test could be saved beside.`);
  if (run.status === "cancelled" || run.status === "interrupted")
    throw new Refusal(
      409,
      "cannot_save",
      `The run was ${run.status}, so it has no ending to test. Save one that ended.`,
    );
  const slug = name
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join("-");
  if (!slug) throw new Refusal(400, "invalid_name", "The name needs a letter or a digit.", "name");

  const folder = dirname(path);
  const file = join(
    folder,
    `${folder === directory ? `${run.entityId}.` : ""}${[...slug].slice(0, 50).join("")}${TEST_SUFFIX}`,
  );
  if (!overwrite && existsSync(file))
    throw new Refusal(409, "test_exists", `${file} exists. Choose another name, or replace it.`, "name");
  const test = { ...offlineRecording(record(store, run), tools), entity: run.entityId, tools, mask: DEFAULT_MASK };
  replaceFile(file, formatTest(test, secretPattern(directory, path)));
  return file;
}

/** A failed write leaves the old file whole. */
export function replaceFile(file: string, text: string): void {
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
}
