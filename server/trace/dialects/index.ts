import type { Attributes } from "../span.ts";
import { aiSdk } from "./ai-sdk.ts";
import type { Dialect } from "./dialect.ts";
import { openInference } from "./open-inference.ts";
import { openLlmetry } from "./open-llmetry.ts";

const DIALECTS = [aiSdk, openInference, openLlmetry];

/** Undefined for a span that follows the GenAI conventions alone. */
export const dialectOf = (attributes: Attributes): Dialect | undefined =>
  DIALECTS.find((dialect) => dialect.matches(attributes));

const FINISH_REASONS = new Map<string | undefined, string>([
  ["tool_calls", "tool_call"],
  ["tool-calls", "tool_call"],
  ["tool_use", "tool_call"],
  ["end_turn", "stop"],
  ["max_tokens", "length"],
  ["content-filter", "content_filter"],
]);

/** In the conventions' words, whichever provider or library gave it. */
export const finishReasonOf = (given?: string): string | undefined => FINISH_REASONS.get(given) ?? given;

/** The base, with each field that `own` has a value for replaced. */
export function overlay<T extends object>(base: T, own: Partial<T> | undefined): T {
  if (!own) return base;
  return { ...base, ...Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)) };
}
