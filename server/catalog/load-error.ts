import { isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { LoadFailure } from "../protocol/entity.ts";
import { type Failure, framesOf, type SourceLocation } from "../protocol/failure.ts";
import { distFile } from "./dist.ts";
import { readText } from "./read-text.ts";

export class LoadError extends Error {
  constructor(readonly failure: LoadFailure) {
    super(failure.message);
  }
}

/** The first frame of the stack that lies in the user's own code. */
export function locate({ stack = "", message }: Failure): SourceLocation | undefined {
  for (const frame of framesOf(stack, message)) {
    const [, where, line, column] = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const file = where?.startsWith("file:") ? fileURLToPath(where) : where;
    if (!file || !isAbsolute(file) || file.includes(`${sep}node_modules${sep}`) || file.startsWith(distFile("")))
      continue;
    try {
      return {
        file,
        line: Number(line),
        column: Number(column),
        lineText: readText(file).split(/\r?\n/)[Number(line) - 1],
      };
    } catch {
      // The file is gone; a later frame may do.
    }
  }
  return undefined;
}
