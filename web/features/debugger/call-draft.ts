import type { CallDetail, CallEdit } from "../../../server/protocol/debug.ts";
import { type Json, toText, tryParse } from "../../../server/protocol/json.ts";

/** What has been typed, by field. A field that is absent was not touched. */
export type Draft = Record<string, string | undefined>;

export interface PromptText {
  key: string;
  label: string;
  message: number;
  part: number;
  was: string;
}

const pretty = (value: Json | undefined): string => JSON.stringify(value, null, 2) ?? "";

/** The parts of a prompt that are text. */
export function promptTexts({ request }: CallDetail): PromptText[] {
  return (request?.messages ?? []).flatMap(({ role, parts }, message) =>
    parts.flatMap(({ type, content, response }, part) => {
      const was = type === "text" ? content : response;
      const label = `Message ${message + 1}, ${role}${parts.length > 1 ? `, part ${part + 1}` : ""}`;
      return typeof was === "string" ? { key: `${message}.${part}`, label, message, part, was } : [];
    }),
  );
}

/** The text of each field before it is touched. */
export const originalsOf = (call: CallDetail): Draft => ({
  model: "",
  instructions: call.request?.instructions ?? "",
  settings: JSON.stringify(call.request?.settings) ?? "",
  arguments: pretty(call.arguments),
  result: typeof call.result === "object" ? pretty(call.result) : toText(call.result),
  ...Object.fromEntries(promptTexts(call).map(({ key, was }) => [key, was])),
});

function parseField(label: string, text: string) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${label} must be JSON. ${(error as Error).message}`);
  }
}

/** Only what differs. Throws when a field that takes JSON holds none. */
export function editOf(call: CallDetail, draft: Draft): CallEdit {
  const originals = originalsOf(call);
  const changed = <T>(key: string, read: (text: string) => T): T | undefined =>
    draft[key] === undefined || draft[key] === originals[key] ? undefined : read(draft[key]);
  const texts = promptTexts(call).flatMap(
    ({ key, label, ...place }) => changed(key, (text) => ({ ...place, text })) ?? [],
  );
  return {
    model: changed("model", (text) => text.trim() || undefined),
    instructions: changed("instructions", String),
    settings: changed("settings", (text) => parseField("Settings", text.trim() || "{}")),
    texts: texts.length > 0 ? texts : undefined,
    arguments: changed("arguments", (text) => parseField(call.kind === "tool" ? "Arguments" : "The message", text)),
    result: changed("result", (text) => (call.kind === "tool" ? (tryParse(text) ?? text) : text)),
  };
}
