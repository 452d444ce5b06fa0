import { framesOf, type SourceLocation } from "../protocol/failure.ts";
import { type Span, textAt } from "./span.ts";

export interface Frame {
  text: string;
  /** Absent for frames that are not in a file. */
  location?: SourceLocation;
  /** Not in Node, a package or this product. */
  isOwn: boolean;
}

/** One error of a cause chain. */
export interface Thrown {
  /** Its type and message. */
  heading: string;
  frames: Frame[];
}

/** `GET /api/traces/{traceId}/spans/{spanId}/source`. */
export interface SourceExcerpt {
  firstLine: number;
  lines: string[];
  /** The file was saved after the span started, so these may not be the lines that ran. */
  hasChanged: boolean;
}

const PLACE = /^(file:\/\/.+|\/.+|[A-Za-z]:[\\/].+):(\d+):(\d+)$/;
const FOREIGN = /[\\/](node_modules|dist)[\\/]/;

function toFrame(line: string): Frame {
  const text = line.trim().replace(/^at (async )?/, "");
  const [, path, row, column] = PLACE.exec(text.endsWith(")") ? text.slice(text.indexOf(" (") + 2, -1) : text) ?? [];
  if (!path) return { text, isOwn: false };
  const location = { file: toPath(path), line: Number(row), column: Number(column) };
  return { text, location, isOwn: !FOREIGN.test(path) };
}

function toPath(place: string): string {
  if (!place.startsWith("file://")) return place;
  const path = place.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Reads a JavaScript stack with its "Caused by:" sections, outermost first. Empty for any other kind of stack. */
export function parseStack(stack: string): Thrown[] {
  if (framesOf(stack).length === 0) return [];
  return stack.split(/\r?\nCaused by: /).map((section) => {
    const frames = new Set(framesOf(section));
    const lines = section.split("\n");
    return {
      heading: lines.filter((line) => !frames.has(line)).join("\n"),
      frames: lines.filter((line) => frames.has(line)).map(toFrame),
    };
  });
}

/** What a span says about its failure. Of several exceptions, the last is the one that ended it. */
export function exceptionOf({ events, status }: Span): { message?: string; stack?: string } {
  const attributes = events.findLast(({ name }) => name === "exception")?.attributes ?? {};
  return {
    message: textAt(attributes, "exception.message") ?? status?.message,
    stack: textAt(attributes, "exception.stacktrace"),
  };
}
