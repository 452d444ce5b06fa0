import type { Json } from "../protocol/json.ts";
import { Mask, showMessage } from "./changes.ts";
import { contentOf, type SpanDetail, type TranscriptMessage } from "./content.ts";
import type { SpanRow } from "./row.ts";

/** By span id, a hash of each of its compared texts. */
export type Fingerprints = Record<string, Record<string, string> | undefined>;

const SETTING = /^gen_ai\.request\.(?!model$)/;
const NO_MASK = new Mask();

const TITLES: Partial<Record<SpanRow["category"], [input: string, output: string]>> = {
  model: ["Prompt", "Response"],
  tool: ["Arguments", "Result"],
  routing: ["Message", "Output"],
};

/** What a span was given and gave, by title. Call ids and the order of keys are left out: they differ in every run. */
export function comparedTexts({ category, model, error, tags }: SpanRow, detail: SpanDetail): Record<string, string> {
  const content = contentOf(detail);
  const [input, output] = TITLES[category] ?? ["Input", "Output"];
  const show = (value: Json | undefined) => NO_MASK.show(value);
  const transcript = (messages?: TranscriptMessage[]) =>
    messages?.map((message) => showMessage(message, NO_MASK)).join("\n\n");
  const settings = Object.entries(detail.span.attributes).filter(([key]) => SETTING.test(key));
  const texts = {
    Error: error && [error, detail.span.status?.message].filter(Boolean).join(": "),
    Delivery: show(tags?.["edge_group.delivery_status"]),
    Model: model,
    Settings:
      settings.length > 0 &&
      show(Object.fromEntries(settings.map(([key, value]) => [key.replace(SETTING, ""), value]))),
    Instructions: content.instructions,
    Tools: show(content.toolDefinitions),
    [input]: transcript(content.inputMessages) ?? show(content.input),
    [output]: transcript(content.outputMessages) ?? show(content.output),
    ...Object.fromEntries(content.unreadable.map(({ key, raw }) => [key, raw])),
  };
  return Object.fromEntries(Object.entries(texts).filter(([, text]) => text)) as Record<string, string>;
}

/** The titles whose texts, or hashes, differ. */
export const differingFields = (a: Record<string, string> = {}, b: Record<string, string> = {}): string[] =>
  [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((field) => a[field] !== b[field]);
