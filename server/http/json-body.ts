import { Refusal } from "../protocol/failure.ts";
import { MAX_DEPTH } from "../protocol/json.ts";
import type { App } from "./services.ts";

/** An empty object takes three bytes to send, and a hundred times that to check, pass on and store. */
const MAX_VALUES = 1_000_000;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Reads the bytes, because parsing them first would already take the time and memory that the limits are to save. */
function checkShape(bytes: Buffer): void {
  let [depth, values] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) for (at++; at < bytes.length && bytes[at] !== QUOTE; ) at += bytes[at] === BACKSLASH ? 2 : 1;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > MAX_DEPTH)
      throw new Refusal(400, "too_deep", `The body nests deeper than ${MAX_DEPTH} levels. Flatten it.`);
    else if ((byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) && ++values > MAX_VALUES)
      throw new Refusal(
        413,
        "too_large",
        `The body holds more than ${MAX_VALUES.toLocaleString("en")} values. Send less at once.`,
      );
  }
}

export function acceptOnlyJson(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => {
    checkShape(bytes);
    try {
      return bytes.length === 0 ? undefined : JSON.parse(new TextDecoder().decode(bytes));
    } catch (error) {
      throw new Refusal(400, "invalid_json", `The body is not valid JSON. ${(error as Error).message}`);
    }
  });
}
