import { Refusal } from "../protocol/failure.ts";

/** Of one request, before and after inflation. */
export const MAX_REQUEST_BYTES = 64 * 2 ** 20;
export const MAX_FILE_BYTES = 256 * 2 ** 20;
/** Of the requests that wait to be stored. Past it, senders are asked to come back. */
export const MAX_WAITING_BYTES = 256 * 2 ** 20;
/** Spans, attributes, values and so on in one request. An empty one takes two bytes to send and far more to hold. */
export const MAX_OBJECTS = 4_000_000;
/** Of an attribute's value or a log record's body. */
export const MAX_NESTING = 30;

export const tooLarge = (limit: string): Refusal =>
  new Refusal(413, "too_large", `This is more than ${limit} of telemetry. Send it in smaller batches.`);
export const tooManyBytes = (limit: number): Refusal => tooLarge(`${limit / 2 ** 20} MiB`);
export const tooManyObjects = (): Refusal => tooLarge(`${MAX_OBJECTS.toLocaleString("en")} objects`);
