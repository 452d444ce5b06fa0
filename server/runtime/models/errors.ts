// What a model's server said was wrong, in words that fit an error card.
import { toFailure } from "../../protocol/failure.ts";
import { isObject, tryParse } from "../../protocol/json.ts";

export class ModelError extends Error {
  override name = "ModelError";
}

const EXCERPT_CHARS = 500;

const excerpt = (text: string) => (text.length > EXCERPT_CHARS ? `${text.slice(0, EXCERPT_CHARS)}…` : text);

/** Gateways and local servers each have their own shape of error, so an unknown one is quoted. A web page is not. */
export function statedCause(status: number, body: string): string | undefined {
  const { error, message, detail } = (tryParse(body) ?? {}) as Record<string, unknown>;
  // Beside a message, `error` is only the status in words.
  const stated = isObject(error) ? error.message : !message && !detail && error;
  if (stated && typeof stated === "string") return stated;
  const text = body.trim();
  if (!text || text.startsWith("<") || (status < 400 && !error)) return undefined;
  return `The model's server answered ${status}: ${excerpt(text)}`;
}

/** An AI SDK provider reports only the status text when the body is not in its own API's shape. */
export function withStatedCause(thrown: unknown): unknown {
  const error = thrown as { message: string; statusCode?: number; responseBody?: string; data?: unknown } | undefined;
  if (error?.statusCode && error.responseBody && error.data === undefined)
    error.message = statedCause(error.statusCode, error.responseBody) ?? error.message;
  return thrown;
}

/** The error for a stream part that reports one. */
export function streamError(reported: unknown): Error {
  if (!(reported instanceof Error)) return new ModelError(toFailure(reported).message);
  if (reported.name !== "AI_TypeValidationError") return reported;
  // Its own message lists every kind of event that this one is not.
  const event = excerpt(JSON.stringify((reported as { value?: unknown }).value ?? null));
  return new ModelError(
    `The model's server sent an event that does not fit the provider's API: ${event}. For a local server, try "openai-compatible/MODEL".`,
  );
}
