import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Catalog } from "../catalog/catalog.ts";
import { Processes } from "../catalog/processes.ts";
import type { CaptureOptions } from "../protocol/worker.ts";
import { Debugger } from "../runs/debug/debugger.ts";
import { Feed } from "../runs/feed.ts";
import { Runs } from "../runs/runs.ts";
import { Store } from "../store/store.ts";

/** The server without its port and its data folder, so any number can work beside a running DevUI. */
export class Workbench {
  readonly store = new Store(":memory:");
  readonly feed = new Feed();
  readonly catalog: Catalog;
  readonly runs: Runs;
  readonly debug: Debugger;
  readonly #folder?: { buildDir: string; processes: Processes };

  /** Without a folder, it is for live entities. */
  constructor(directory?: string, capture: CaptureOptions = { showsContent: true, forwardsContent: false }) {
    const folder =
      directory === undefined
        ? undefined
        : {
            directory: realpathSync(directory),
            buildDir: realpathSync(mkdtempSync(join(tmpdir(), "devui-build-"))),
            reload: false,
            processes: new Processes("command"),
          };
    this.#folder = folder;
    this.catalog = new Catalog(capture, folder);
    this.runs = new Runs(this.catalog, this.store, this.feed);
    this.debug = new Debugger(this.catalog, this.runs, this.store, this.feed);
  }

  async close(): Promise<void> {
    await this.catalog.close();
    this.store.close();
    this.#folder?.processes.close();
    if (this.#folder) rmSync(this.#folder.buildDir, { recursive: true, force: true });
  }
}
