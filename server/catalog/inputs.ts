import { statSync } from "node:fs";
import { dirname } from "node:path";

function stampOf(file: string): string {
  try {
    const { mtimeMs, size, ino } = statSync(file);
    return `${mtimeMs} ${size} ${ino}`;
  } catch {
    return "missing";
  }
}

/** The files that one version of an entity was made from, as they were just before each was read. */
export class Inputs {
  readonly #stamps = new Map<string, string>();

  add(file: string): void {
    this.#stamps.set(file, stampOf(file));
  }

  get folders(): string[] {
    return [...this.#stamps.keys()].map((file) => dirname(file));
  }

  get haveChanged(): boolean {
    for (const [file, stamp] of this.#stamps) if (stampOf(file) !== stamp) return true;
    return false;
  }
}
