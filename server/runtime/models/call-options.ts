import type { LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import { isObject, type Json, type JsonObject, tryParse } from "../../protocol/json.ts";
import { type Message, type Part, textOf } from "../../protocol/message.ts";
import { attachedText } from "./attachments.ts";
import type { LanguageModel, ModelRequest } from "./model.ts";

/** Our request in the AI SDK's terms. Specs V3 and V4 differ, for us, only in how a file's data is wrapped. */
export function toCallOptions(request: ModelRequest, model: LanguageModel): LanguageModelV3CallOptions {
  const { toolChoice, maxRetries, ...settings } = request.settings;
  const prompt = request.messages.map((message) => toPromptMessage(message, model.specificationVersion));
  if (request.instructions) prompt.unshift({ role: "system", content: request.instructions });
  const options: LanguageModelV3CallOptions = { ...settings, prompt };

  if (request.tools.length > 0) {
    options.tools = request.tools.map(({ parameters, ...tool }) => ({
      type: "function",
      ...tool,
      inputSchema: parameters,
    }));
    if (typeof toolChoice === "object") options.toolChoice = { type: "tool", toolName: toolChoice.name };
    else if (toolChoice) options.toolChoice = { type: toolChoice };
  }
  if (request.outputSchema) {
    const { schema, isStrict } = closeObjects(request.outputSchema);
    options.responseFormat = { type: "json", schema };
    if (!isStrict) {
      const own = ownOptions(options, model);
      if (!("strictJsonSchema" in own)) own.strictJsonSchema = false;
    }
  }
  if (model.provider.endsWith(".responses")) {
    const own = ownOptions(options, model);
    // Else earlier replies go as references to the provider's copies, which expire and know nothing of edits.
    if (!own.conversation && !own.previousResponseId) own.store ??= false;
    if (own.store === false) prompt.forEach(dropOrphanedIds);
  }
  return options;
}

/** The options that this model's provider reads, copied into `options` so that they can be added to. */
function ownOptions(options: LanguageModelV3CallOptions, { provider }: LanguageModel) {
  const given = options.providerOptions;
  const name = provider.split(".")[0].replace("openai-compatible", "openaiCompatible");
  // OpenAI's Responses model reads its own key under any name, and on Azure too unless that has options.
  const key = provider.endsWith(".responses") && !(name === "azure" && given?.azure) ? "openai" : name;
  options.providerOptions = { ...given, [key]: { ...given?.[key] } };
  return options.providerOptions[key];
}

/** Reasoning that is neither stored nor encrypted cannot go back, and the API may refuse its message's id without it. */
function dropOrphanedIds({ role, content }: LanguageModelV3Message): void {
  if (role !== "assistant") return;
  const reasoning = content.flatMap((part) =>
    part.type === "reasoning" ? Object.values(part.providerOptions ?? {}) : [],
  );
  if (reasoning.length === 0 || reasoning.some((data) => data.reasoningEncryptedContent)) return;
  for (const part of content) if (part.type === "text") part.providerOptions = undefined;
}

export function toPromptMessage(message: Message, spec: string): LanguageModelV3Message {
  if (message.role === "system") return { role: "system", content: textOf(message) };
  return {
    role: message.role,
    content: message.parts.map((part) => toPromptPart(part, spec)),
  } as LanguageModelV3Message;
}

function toPromptPart(part: Part, spec: string): object {
  switch (part.type) {
    case "text":
    case "reasoning":
      return { type: part.type, text: part.text, providerOptions: part.providerData };
    case "file": {
      const { mediaType, filename, data, url } = part;
      const text = attachedText(part);
      if (text !== undefined) return { type: "text", text };
      const tagged = url === undefined ? { type: "data", data } : { type: "url", url: new URL(url) };
      return { type: "file", mediaType, filename, data: spec === "v4" ? tagged : (tagged.url ?? data) };
    }
    case "tool_call": {
      const parsed = tryParse(part.arguments);
      const input = isObject(parsed) ? parsed : {};
      return { type: "tool-call", toolCallId: part.id, toolName: part.name, input, providerOptions: part.providerData };
    }
    case "tool_result": {
      const output = { type: part.isError ? "error-text" : "text", value: part.output };
      return { type: "tool-result", toolCallId: part.id, toolName: part.name, output };
    }
  }
}

/** OpenAI's strict mode, which its providers default to, takes only closed objects whose fields are all required. */
function closeObjects(open: JsonObject): { schema: JsonObject; isStrict: boolean } {
  let isStrict = true;
  const schema = JSON.parse(JSON.stringify(open), (_key, node: Json) => {
    if (!isObject(node) || node.type !== "object") return node;
    const required = Array.isArray(node.required) ? node.required : [];
    if (node.additionalProperties || required.length < Object.keys(node.properties ?? {}).length) isStrict = false;
    return { additionalProperties: false, ...node };
  });
  return { schema, isStrict };
}
