import type { Entity, EntityDetail, EntityInfo, LoadFailure } from "../protocol/entity.ts";
import { toFailure } from "../protocol/failure.ts";
import type { EntityWorker } from "./entity-worker.ts";
import { Inputs } from "./inputs.ts";
import { LoadError } from "./load-error.ts";

export interface Started {
  worker: EntityWorker;
  codeVersion?: string;
}

/** An entity that is ready to run. */
export interface Version extends Started {
  info: EntityInfo;
  warnings: string[];
}

export interface EntryOptions extends Pick<Entity, "id" | "kind" | "path"> {
  /** Builds the current code, noting what it reads in `inputs`, and hands it to a worker. */
  start(inputs: Inputs): Promise<Started>;
  onChange(entry: Entry): void;
}

const titleOf = (id: string): string =>
  id.replace(/[_-]+/g, " ").replace(/(^| )\p{Ll}/gu, (start) => start.toUpperCase());

/** One entity of the catalog, across its versions. */
export class Entry {
  inputs = new Inputs();
  #status: Entity["status"] = "idle";
  #version?: Version;
  #error?: LoadFailure;
  #loading?: Promise<void>;
  #starting?: EntityWorker;

  constructor(readonly options: EntryOptions) {}

  get status(): Entity["status"] {
    return this.#status;
  }

  get detail(): EntityDetail {
    const { id, kind, path } = this.options;
    const { info, codeVersion, warnings } = this.#version ?? {};
    return {
      id,
      path,
      kind: info?.kind ?? kind,
      name: info?.name ?? titleOf(id),
      description: info?.description,
      status: this.#status,
      codeVersion,
      warnings,
      error: this.#error,
      info: this.#error ? undefined : info,
    };
  }

  /** The newest version, loaded if need be. Undefined when it failed to load; `detail` says why. */
  async acquire({ refresh, retry }: { refresh: boolean; retry: boolean }): Promise<Version | undefined> {
    await this.#version?.worker.cancelsDecided();
    const isGone = this.#status === "failed" ? retry : !this.#version?.worker.isUsable;
    if ((refresh && this.inputs.haveChanged) || (isGone && !this.#loading)) this.reload();
    while (this.#loading) await this.#loading;
    return this.#error ? undefined : this.#version;
  }

  /** Runs in progress end on the old code. */
  reload(): void {
    this.retire();
    const inputs = new Inputs();
    this.inputs = inputs;
    this.#status = "loading";
    // One build at a time, since they write the same file.
    const previous = this.#loading;
    this.#loading = (async () => {
      await previous;
      await this.#load(inputs);
    })();
    this.options.onChange(this);
  }

  retire(): void {
    this.#version?.worker.retire();
    this.#starting?.retire();
  }

  async #load(inputs: Inputs): Promise<void> {
    const isNewest = () => this.inputs === inputs;
    let error: LoadFailure | undefined;
    try {
      if (!isNewest()) return;
      const started = await this.options.start(inputs);
      this.#starting = started.worker;
      if (!isNewest()) started.worker.retire();
      const { info, warnings } = await started.worker.loaded;
      this.#version = { ...started, info, warnings };
    } catch (thrown) {
      error = thrown instanceof LoadError ? thrown.failure : toFailure(thrown);
    }
    if (!isNewest()) return;
    this.#loading = undefined;
    this.#error = error;
    this.#status = error ? "failed" : "ready";
    this.options.onChange(this);
  }
}
