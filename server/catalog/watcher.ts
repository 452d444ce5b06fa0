import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";

const SETTLE_MS = 15;

/** A folder that is gone, as on another git branch, comes back in this one. */
const nearestExisting = (folder: string): string =>
  existsSync(folder) || folder === dirname(folder) ? folder : nearestExisting(dirname(folder));

/**
 * Watches folders, not files, because editors save by replacing the file. An event is only a hint: the catalog
 * compares what is on disk with what it loaded.
 */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #touched = new Set<string>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly onChange: (folders: Set<string>) => void) {}

  watchOnly(folders: Iterable<string>): void {
    const wanted = new Set([...new Set(folders)].map(nearestExisting));
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#unwatch(folder);
    for (const folder of wanted) if (!this.#watchers.has(folder)) this.#watch(folder);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.watchOnly([]);
  }

  #watch(folder: string): void {
    try {
      const watcher = watch(folder, (_event, name) => {
        // An event about the folder itself may mean that it was replaced, which ends this watch.
        if (name === basename(folder)) this.#unwatch(folder);
        this.#touched.add(folder);
        this.#timer ??= setTimeout(() => this.#report(), SETTLE_MS);
      });
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#unwatch(folder)),
      );
    } catch {
      // Without a watch, a change is still found when the entity is next used.
    }
  }

  #unwatch(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }

  #report(): void {
    const touched = new Set(this.#touched);
    this.#touched.clear();
    this.#timer = undefined;
    this.onChange(touched);
  }
}
