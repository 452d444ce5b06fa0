// What a replay needs of a call's ending, and the conventions lack. Only the panel's spans get it.
import { REPLAY_ATTRIBUTES } from "../../protocol/debug.ts";
import { type Failure, toFailure } from "../../protocol/failure.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import type { RecordedError } from "../../protocol/recording.ts";
import type { Operation } from "../telemetry/operation.ts";

/** What code branches on. Other fields, such as a request's address, may hold a key. */
const ERROR_FIELDS = ["name", "code", "status", "statusCode", "isRetryable"];

function toRecorded(thrown: unknown, { type, message, cause }: Failure): RecordedError {
  const error = (isObject(thrown) ? thrown : {}) as JsonObject;
  const fields = ERROR_FIELDS.map((key) => [key, error[key]]).filter(
    ([, value]) => value !== type && /^(string|number|boolean)$/.test(typeof value),
  );
  return {
    type,
    message,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    cause: cause && toRecorded(error.cause, cause),
  };
}

export function recordError(operation: Operation, thrown: unknown): void {
  if (!operation.telemetry.panel) return;
  operation.setContent(REPLAY_ATTRIBUTES.ERROR, () => JSON.stringify(toRecorded(thrown, toFailure(thrown))));
}

/** A span holds a result as text, which does not tell 1 from "1", or an object from its JSON. */
export function recordResultType(operation: Operation, result: unknown, text: string): void {
  const isText = typeof result === "string";
  const looksLikeData = text[0] === "{" || text[0] === "[";
  if (operation.telemetry.panel && isText === looksLikeData)
    operation.span.setAttribute(REPLAY_ATTRIBUTES.RESULT_IS_TEXT, isText);
}
