import type { CallEdit } from "../../protocol/debug.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { Part } from "../../protocol/message.ts";
import { collectSettings, type RecordedRequest, SETTING_ATTRIBUTES } from "../../protocol/recording.ts";
import { providerName, toGenAiMessage } from "../../runtime/agent/gen-ai.ts";
import type { ModelRequest } from "../../runtime/models/model.ts";
import { identify } from "../../runtime/models/providers.ts";

/** The request as its span would record it. */
export function requestOf({
  model,
  instructions,
  settings,
  tools,
  outputSchema,
  messages,
}: ModelRequest): RecordedRequest {
  const { provider, id } = identify(model);
  return {
    model: `${providerName(provider)}/${id || "unknown"}`,
    instructions: instructions || undefined,
    settings: collectSettings((name) => settings[name]),
    tools: tools.length > 0 ? (tools as unknown as JsonObject[]) : undefined,
    outputSchema,
    messages: messages.map(toGenAiMessage),
  };
}

/** Throws, and changes nothing, if the edit names something that is not a model. */
export function editRequest(request: ModelRequest, { model, instructions, settings, texts = [] }: CallEdit): void {
  if (model !== undefined) identify(model);
  request.model = model ?? request.model;
  request.instructions = instructions ?? request.instructions;
  if (settings) {
    const others = Object.entries(request.settings).filter(([name]) => !(name in SETTING_ATTRIBUTES));
    request.settings = { ...Object.fromEntries(others), ...settings };
  }
  for (const { message, part, was, text } of texts) {
    const old = request.messages[message];
    if (!old?.parts[part]) continue;
    const parts = old.parts.with(part, retyped(old.parts[part], was, text));
    request.messages = request.messages.with(message, { ...old, parts });
  }
}

function retyped(part: Part, was: string, text: string): Part {
  // Provider data may name the stored original, which the provider would then use instead.
  if (part.type === "text" && part.text === was) return { type: "text", text };
  return part.type === "tool_result" && part.output === was ? { ...part, output: text } : part;
}
