import { toText } from "./json.ts";

/** An error as data. */
export interface Failure {
  /** The error's class name. */
  type: string;
  message: string;
  stack?: string;
  cause?: Failure;
}

/** Where in the user's code something went wrong. Lines and columns count from 1. */
export interface SourceLocation {
  file: string;
  line: number;
  column: number;
  lineText?: string;
}

const MAX_CAUSES = 8;

/** Describes whatever was thrown, Error or not. */
export function toFailure(thrown: unknown, depth = 0): Failure {
  const error = thrown as Partial<Error> | null | undefined;
  if (typeof error?.message !== "string") return { type: "NonError", message: toText(thrown) || String(thrown) };
  const className = error.constructor?.name;
  const isGeneric = !className || className === "Error" || className === "Object" || className === "DOMException";
  const { cause = error instanceof AggregateError ? error.errors[0] : undefined } = error;
  return {
    // Bundlers prefix a class that refers to itself with an underscore.
    type: isGeneric ? String(error.name ?? "Error") : className.replace(/^_+/, ""),
    message: error.message,
    stack: typeof error.stack === "string" ? error.stack : undefined,
    cause: cause === undefined || depth >= MAX_CAUSES ? undefined : toFailure(cause, depth + 1),
  };
}

/** The failure and its causes, outermost first. */
export function causeChain(failure: Failure): Failure[] {
  return failure.cause ? [failure, ...causeChain(failure.cause)] : [failure];
}

/** One line that includes each cause which adds something. */
export function explain(failure: Failure): string {
  return causeChain(failure).reduce(
    (text, { message }) => (text.includes(message) ? text : `${text.replace(/\.$/, "")}: ${message}`),
    failure.message,
  );
}

/** The frames of a stack, without its message lines. */
export function framesOf(stack: string, message = ""): string[] {
  const lines = stack.replace(message, "").split("\n");
  return lines.filter((line) => /^\s+at .*(:\d+:\d+\)?|\((<anonymous>|native|index \d+)\))$/.test(line));
}

/** A request that is refused for a reason the caller can act on. Nothing was changed. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** The field at fault. */
    readonly param?: string,
  ) {
    super(message);
  }
}

/** The body of every HTTP error, in OpenAI's shape. */
export interface ErrorBody {
  error: { message: string; type: string; code: string; param: string | null };
}
