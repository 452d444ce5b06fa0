import { toText } from "../protocol/json.ts";
import { contentOf } from "./content.ts";
import type { Span } from "./span.ts";

/** Lets rows, which hold no content, tell that two calls were given the same input. FNV-1a. */
export function inputHashOf(span: Span): number | undefined {
  // A result may be megabytes of JSON, which `contentOf` would parse.
  const attributes = Object.fromEntries(Object.entries(span.attributes).filter(([key]) => !/result|output/.test(key)));
  const { input } = contentOf({ span: { ...span, attributes }, logs: [] });
  if (input === undefined) return undefined;
  const text = toText(input);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
