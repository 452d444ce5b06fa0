import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Entity, EntityDetail, EntityList } from "../protocol/entity.ts";
import { explain, Refusal } from "../protocol/failure.ts";
import { PROXY_ENTITY } from "../protocol/meta.ts";
import type { CaptureOptions } from "../protocol/worker.ts";
import type { Channel, Report } from "../trace/report.ts";
import { bundle } from "./bundle.ts";
import { type Discovery, discover, type EntitySource } from "./discover.ts";
import { EntityWorker } from "./entity-worker.ts";
import { Entry, type EntryOptions, type Version } from "./entry.ts";
import { readEnvFiles } from "./env.ts";
import type { Processes } from "./processes.ts";
import { Watcher } from "./watcher.ts";

export interface FolderOptions {
  directory: string;
  buildDir: string;
  reload: boolean;
  processes: Processes;
  /** The first entity to load listens here for a Node debugger, the next on the port above, and so on. */
  inspectPort?: number;
}

interface CatalogEvents {
  /** The list changed, or one entity in it. */
  changed: [entity?: Entity];
  reports: [entityId: string, reports: Report[], isEarly: boolean];
}

/** The entities, and their workers. Code loads on first use, and again whenever a file that it was made from changes. */
export class Catalog extends EventEmitter<CatalogEvents> {
  readonly #entries = new Map<string, Entry>();
  readonly #workers = new Set<EntityWorker>();
  readonly #inspectPorts = new Map<string, number>();
  readonly #watcher?: Watcher;
  #discovery: Discovery = { sources: [], skipped: [], folders: [] };
  #capture?: CaptureOptions;
  #isClosed = false;

  constructor(
    capture: CaptureOptions | undefined,
    private readonly folder?: FolderOptions,
  ) {
    super();
    this.#capture = capture;
    if (folder?.reload) this.#watcher = new Watcher((touched) => this.#onTouched(touched));
    this.scan();
  }

  get isTracing(): boolean {
    return this.#capture !== undefined;
  }

  /** Switches tracing on or off. Workers are set up for one or the other, so they are replaced. */
  setCapture(capture: CaptureOptions | undefined): void {
    this.#capture = capture;
    for (const entry of this.#entries.values()) if (entry.status !== "idle") entry.reload();
  }

  addLive(id: string, connect: () => Channel | Promise<Channel>): void {
    this.#add({
      id,
      kind: "unknown",
      start: async () => ({ worker: this.#startWorker(id, await connect(), { file: "", env: {} }) }),
    });
  }

  list(): EntityList {
    const listed = [...this.#entries.values()].filter(({ options }) => options.id !== PROXY_ENTITY);
    const entities = listed.map(({ detail: { info, ...entity } }) => entity);
    entities.sort((a, b) => (a.id < b.id ? -1 : 1));
    return { entities, directory: this.folder?.directory, skipped: this.#discovery.skipped };
  }

  /** What is known without loading. */
  peek(id: string): EntityDetail {
    return this.#entry(id).detail;
  }

  /** Loads the entity if it never was. A failure to load is part of the result. */
  async describe(id: string): Promise<EntityDetail> {
    const entry = this.#entry(id);
    await entry.acquire({ refresh: this.#watcher !== undefined, retry: false });
    return entry.detail;
  }

  /**
   * The entity, ready to run. It compares the files itself, so a run sent right after a save gets the new code.
   * If the worker ends during `check`, nothing has run yet, and a fresh one gets a turn.
   */
  async acquire(id: string, check?: (version: Version) => Promise<void>): Promise<Version> {
    const entry = this.#entry(id);
    for (let isFirst = true; ; isFirst = false) {
      const version = await entry.acquire({ refresh: this.#watcher !== undefined, retry: true });
      if (!version) throw loadRefusal(entry.detail);
      try {
        await check?.(version);
        return version;
      } catch (error) {
        if (version.worker.isUsable || !isFirst) throw error;
      }
    }
  }

  reload(id: string): void {
    this.#entry(id).reload();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#watcher?.close();
    await Promise.all([...this.#workers].map((worker) => worker.close()));
  }

  #entry(id: string): Entry {
    // The file may be newer than the watcher's last report.
    if (!this.#entries.has(id) && this.#watcher) this.scan();
    const entry = this.#entries.get(id);
    if (entry) return entry;
    throw new Refusal(404, "entity_not_found", `There is no entity "${id}". GET /v1/entities lists those there are.`);
  }

  #add(options: Omit<EntryOptions, "onChange">): void {
    const onChange = (entry: Entry) => {
      if (entry.status !== "loading") this.#watch();
      this.emit("changed", entry.detail);
      // A save during the build, in a folder that was not watched yet.
      if (this.#watcher && entry.status !== "loading" && entry.inputs.haveChanged) entry.reload();
    };
    this.#entries.set(options.id, new Entry({ ...options, onChange }));
  }

  #addSource({ id, kind, file }: EntitySource, { directory, buildDir, processes }: FolderOptions): void {
    const envFiles = [...new Set([directory, dirname(file)])].map((folder) => join(folder, ".env"));
    this.#add({
      id,
      kind,
      path: file,
      start: async (inputs) => {
        for (const input of [file, ...envFiles]) inputs.add(input);
        const env = readEnvFiles(envFiles);
        const built = await bundle(file, buildDir, inputs);
        if (this.#isClosed) throw new Error("The server stopped.");
        return {
          worker: this.#startWorker(id, processes.take(), { file: built.file, source: file, env }),
          codeVersion: built.codeVersion,
        };
      },
    });
  }

  #startWorker(
    id: string,
    channel: Channel,
    code: { file: string; source?: string; env: Record<string, string> },
  ): EntityWorker {
    const load = { type: "load", ...code, capture: this.#capture, inspectPort: this.#inspectPortOf(id) } as const;
    const worker = new EntityWorker(channel, load, (...sent) => this.emit("reports", id, ...sent));
    this.#workers.add(worker);
    worker.exited.then(() => this.#workers.delete(worker));
    return worker;
  }

  /** An entity keeps its port across reloads, so that a debugger can attach again by itself. */
  #inspectPortOf(id: string): number | undefined {
    const first = this.folder?.inspectPort;
    if (first !== undefined && !this.#inspectPorts.has(id)) this.#inspectPorts.set(id, first + this.#inspectPorts.size);
    return this.#inspectPorts.get(id);
  }

  /** Brings the list up to date with the folder. */
  scan(): void {
    if (!this.folder) return;
    const before = JSON.stringify(this.#discovery);
    this.#discovery = discover(this.folder.directory);
    const files = new Set(this.#discovery.sources.map(({ file }) => file));
    for (const [id, entry] of this.#entries) {
      const { path } = entry.options;
      // A loaded file that is being rewritten has no export for a moment. It stays, and shows why it fails.
      if (!path || files.has(path) || (entry.status !== "idle" && existsSync(path))) continue;
      entry.retire();
      this.#entries.delete(id);
    }
    for (const source of this.#discovery.sources)
      if (!this.#entries.has(source.id)) this.#addSource(source, this.folder);
    this.#watch();
    if (JSON.stringify(this.#discovery) !== before) this.emit("changed");
  }

  #watch(): void {
    if (this.#isClosed) return;
    const imported = [...this.#entries.values()].flatMap(({ inputs }) => inputs.folders);
    this.#watcher?.watchOnly([...this.#discovery.folders, ...imported]);
  }

  #onTouched(touched: Set<string>): void {
    this.scan();
    for (const entry of this.#entries.values()) {
      const { folders, haveChanged } = entry.inputs;
      // The file or package that an import could not find may have appeared.
      const mayBeFound = entry.detail.error?.type === "ImportError" && folders.some((folder) => touched.has(folder));
      if (haveChanged || mayBeFound) entry.reload();
    }
  }
}

export function loadRefusal({ id, error }: Entity): Refusal {
  const at = error?.location ? ` (${error.location.file}:${error.location.line})` : "";
  const cause = error ? `${error.type}: ${explain(error)}` : "";
  return new Refusal(422, "entity_load_failed", `The entity "${id}" failed to load${at}. ${cause}`);
}
