import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { absorbParent, bodyOf } from "../../protocol/checkpoint.ts";
import { isObject, tryParse } from "../../protocol/json.ts";
import type { SavedCheckpoint } from "../../protocol/worker.ts";
import { CheckpointError, type CheckpointSink } from "./checkpointer.ts";

/** A checkpoint after its ancestors. */
export async function loadChain(store: CheckpointSink | undefined, id: string): Promise<SavedCheckpoint[]> {
  if (!store?.load) throw new CheckpointError("To resume by id, pass the store that holds it as `checkpoints`.");
  const chain = new Map<string, SavedCheckpoint>();
  for (let next: string | undefined = id; next && !chain.has(next); next = chain.get(next)?.parentId) {
    const checkpoint: SavedCheckpoint | undefined = await store.load(next);
    if (!checkpoint) throw new CheckpointError(`The store has no checkpoint "${next}".`);
    chain.set(next, checkpoint);
  }
  return [...chain.values()].reverse();
}

/** Extend it to keep checkpoints anywhere: each is a piece of text under its id. */
export abstract class CheckpointStore implements CheckpointSink {
  protected abstract write(id: string, text: string): Promise<void>;
  protected abstract read(id: string): Promise<string | undefined>;
  protected abstract remove(id: string): Promise<void>;
  abstract ids(): Promise<string[]>;

  save(checkpoint: SavedCheckpoint): Promise<void> {
    return this.write(checkpoint.id, JSON.stringify(checkpoint));
  }

  async load(id: string): Promise<SavedCheckpoint | undefined> {
    const text = await this.read(id);
    if (text === undefined) return undefined;
    const saved = tryParse(text);
    if (isObject(saved) && saved.id === id && isObject(saved.body)) return saved as unknown as SavedCheckpoint;
    throw new CheckpointError(`The checkpoint "${id}" is damaged. Restore it, or resume from one before it.`);
  }

  /** Oldest first. */
  async list(workflowName?: string): Promise<SavedCheckpoint[]> {
    const all: SavedCheckpoint[] = [];
    for (const id of await this.ids()) {
      const checkpoint = await this.load(id);
      if (checkpoint && (!workflowName || bodyOf(checkpoint).workflow === workflowName)) all.push(checkpoint);
    }
    return all.sort((a, b) => bodyOf(a).at - bodyOf(b).at);
  }

  async latest(workflowName?: string): Promise<SavedCheckpoint | undefined> {
    return (await this.list(workflowName)).at(-1);
  }

  /** Its children take over what it held, so they can still be resumed. */
  async delete(id: string): Promise<void> {
    const parent = await this.load(id);
    if (!parent) return;
    for (const child of (await this.list()).filter(({ parentId }) => parentId === id)) {
      await this.save(absorbParent(child, parent));
    }
    await this.remove(id);
  }
}

export class MemoryCheckpointStore extends CheckpointStore {
  readonly #texts = new Map<string, string>();

  protected async write(id: string, text: string): Promise<void> {
    this.#texts.set(id, text);
  }

  protected async read(id: string): Promise<string | undefined> {
    return this.#texts.get(id);
  }

  protected async remove(id: string): Promise<void> {
    this.#texts.delete(id);
  }

  async ids(): Promise<string[]> {
    return [...this.#texts.keys()];
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** One JSON file per checkpoint, which only the user can read. */
export class FileCheckpointStore extends CheckpointStore {
  constructor(readonly directory: string) {
    super();
  }

  protected async write(id: string, text: string): Promise<void> {
    const draft = `${this.#fileOf(id)}.${randomUUID()}.tmp`;
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    await writeFile(draft, text, { mode: 0o600 });
    await rename(draft, this.#fileOf(id));
  }

  protected async read(id: string): Promise<string | undefined> {
    const bytes = await readFile(this.#fileOf(id)).catch(unlessMissing);
    return bytes && new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  }

  protected remove(id: string): Promise<void> {
    return rm(this.#fileOf(id), { force: true });
  }

  async ids(): Promise<string[]> {
    const names = (await readdir(this.directory).catch(unlessMissing)) ?? [];
    return names.flatMap((name) => /^([\w-]+)\.checkpoint\.json$/.exec(name)?.[1] ?? []);
  }

  #fileOf(id: string): string {
    if (!/^[\w-]+$/.test(id)) throw new CheckpointError(`"${id}" is not a checkpoint id.`);
    return join(this.directory, `${id}.checkpoint.json`);
  }
}
