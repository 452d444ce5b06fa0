import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";

/**
 * Marks agents and workflows with their kind. A project may load its own copy of this library, whose classes
 * `instanceof` would not recognise.
 */
export const KIND: unique symbol = Symbol.for("agent-devui.kind");

export const kindOf = (value: unknown): unknown => (value as { [KIND]?: unknown } | null | undefined)?.[KIND];

/** What the copies of this library in one process share. */
export function shared<T>(key: string, create: () => T): T {
  const holder = globalThis as Record<symbol, T>;
  const symbol = Symbol.for(`agent-devui.${key}`);
  holder[symbol] ??= create();
  return holder[symbol];
}

/** A worker sets `file` to the entity's source. */
export const loadedEntity = shared<{ file?: string }>("entity", () => ({}));

/** The file from which the user's packages are found: the entity's, or else the program's. */
export function entityFile(): string {
  const program = process.argv[1];
  return loadedEntity.file ?? (program && existsSync(program) ? realpathSync(program) : resolve("index.js"));
}

const unnamed = shared("unnamed", () => ({ agent: 0, workflow: 0 }));

/** The id of a step without a name. Unlike its generated name, it is the same in the next process, so a run can resume. */
export const nextStepId = (kind: "agent" | "workflow"): string => `${kind}_${++unnamed[kind]}`;
