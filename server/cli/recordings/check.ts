// The one check behind `devui test` and `checkRecording()`.
import { fileURLToPath } from "node:url";
import { stoppingDifference } from "../../protocol/debug.ts";
import { applyEvents, emptyRun } from "../../protocol/run-view.ts";
import { record } from "../../runs/debug/record.ts";
import { replaceFile } from "../../runs/debug/save-test.ts";
import { secretPattern } from "../../runs/debug/secrets.ts";
import { formatTest, readTest, type SavedTest } from "../../runs/debug/test-file.ts";
import { Mask } from "../../trace/changes.ts";
import { Workbench } from "../workbench.ts";
import { folderOfEntity } from "./find.ts";
import { mismatchesOf, showMismatches } from "./mismatches.ts";
import type { CheckOptions } from "./options.ts";

export interface Verdict {
  status: "passed" | "updated" | "failed";
  /** The differences, or why there was no replay. */
  report: string;
}

/** Checks recordings one after another, and keeps an entity loaded for as long as they are its own. */
export class Checker {
  #current?: { key: string; bench: Workbench };

  constructor(private readonly options: CheckOptions) {}

  async check(file: string): Promise<Verdict> {
    try {
      const test = readTest(file);
      return await this.#replay(file, test, await this.#benchFor(file, test.entity));
    } catch (error) {
      return { status: "failed", report: (error as Error).message };
    }
  }

  async close(): Promise<void> {
    await this.#current?.bench.close();
    this.#current = undefined;
  }

  async #benchFor(file: string, id: string): Promise<Workbench> {
    const { entity } = this.options;
    const folder = entity ? undefined : folderOfEntity(file, id);
    const key = `${folder} ${id}`;
    if (this.#current?.key === key) return this.#current.bench;
    await this.close();
    const bench = new Workbench(folder);
    this.#current = { key, bench };
    if (entity) {
      const { inProcessChannel } = await import("../../worker/in-process.ts");
      bench.catalog.addLive(id, () => inProcessChannel(entity));
    }
    return bench;
  }

  async #replay(file: string, test: SavedTest, { catalog, debug, runs, store }: Workbench): Promise<Verdict> {
    const { tools = test.tools, timeoutMs = 30_000, update } = this.options;
    const { directory, entities } = catalog.list();
    const secrets = secretPattern(directory, entities.find(({ id }) => id === test.entity)?.path);
    const mask = [`/${secrets.source}/`, ...test.mask, ...(this.options.mask ?? [])];

    const { id } = await debug.play(test.entity, test, { tools, onDifference: "keep", mask });
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      runs.cancel(id);
    }, timeoutMs);
    const run = await debug.settled(id).finally(() => clearTimeout(timer));
    const events = store.runs.events(run);
    const { recording } = record(store, run);
    store.eraser.conversation(run.conversationId);
    if (isLate) return { status: "failed", report: `The replay did not end within ${timeoutMs / 1000} s.` };

    const mismatches = mismatchesOf({ ...test, tools }, recording, events, new Mask(mask));
    if (mismatches.length === 0) return { status: "passed", report: "" };
    const report = showMismatches(mismatches);
    const hasEnding = run.status !== "interrupted" && !stoppingDifference(applyEvents(emptyRun(), events).debug);
    if (!update || !hasEnding) return { status: "failed", report };
    replaceFile(file, formatTest({ ...test, ...recording }, secrets));
    return { status: "updated", report };
  }
}

export async function checkRecording(location: string | URL, options: CheckOptions = {}): Promise<void> {
  const file = typeof location === "string" ? location : fileURLToPath(location);
  const checker = new Checker(options);
  const { status, report } = await checker.check(file).finally(() => checker.close());
  if (status === "failed") throw new Error(`${file}\n${report}`);
}
