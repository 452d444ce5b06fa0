import { toText } from "../protocol/json.ts";
import type { SpanContent, TranscriptMessage } from "./content.ts";

export type PromptSizes = Record<"instructions" | "toolDefinitions" | "history" | "toolResults" | "newInput", number>;

/** How many of a prompt's first messages are history: those up to the model's last reply. */
export const historyLength = (messages: TranscriptMessage[]): number =>
  messages.findLastIndex(({ role }) => role === "assistant") + 1;

/** The characters of text in each part of a prompt. Files are left out, as their size says little about tokens. */
export function promptSizes({ instructions = "", toolDefinitions, inputMessages = [] }: SpanContent): PromptSizes {
  const sizes: PromptSizes = {
    instructions: instructions.length,
    toolDefinitions: toolDefinitions?.length ? toText(toolDefinitions).length : 0,
    history: 0,
    toolResults: 0,
    newInput: 0,
  };
  const firstNew = historyLength(inputMessages);
  inputMessages.forEach(({ role, parts }, index) => {
    const share = role === "system" ? "instructions" : index < firstNew ? "history" : "newInput";
    for (const part of parts) {
      if (part.type === "tool_call_response") sizes.toolResults += toText(part.response).length;
      else if (part.type === "tool_call") sizes[share] += toText(part.name).length + toText(part.arguments).length;
      else if (part.type !== "blob") sizes[share] += toText(part.content).length;
    }
  });
  return sizes;
}
