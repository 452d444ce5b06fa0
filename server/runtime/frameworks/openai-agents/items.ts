// Our messages and events in the terms of the OpenAI Agents SDK.
import { randomUUID } from "node:crypto";
import type { AgentInputItem, RunItem, RunStreamEvent } from "@openai/agents";
import type { AgentEvent } from "../../../protocol/events.ts";
import type { Failure } from "../../../protocol/failure.ts";
import { toText } from "../../../protocol/json.ts";
import { type FilePart, type Message, type ToolCall, textOf } from "../../../protocol/message.ts";
import { attachedText, urlOf } from "../../models/attachments.ts";

/** The SDK catches what a tool throws and gives the model this instead. */
const TOOL_FAILED = "An error occurred while running the tool";

export function failureIn(output: unknown): Failure | undefined {
  if (typeof output !== "string" || !output.startsWith(TOOL_FAILED)) return undefined;
  // Older versions add the cause.
  const cause = output.split(" Error: ").slice(1).join(" Error: ");
  const advice =
    "The tool failed, and the OpenAI Agents SDK does not say why. Give the tool an errorFunction to see it.";
  return { type: "ToolError", message: cause || advice };
}

export function toItems(message: Message): AgentInputItem[] {
  if (message.role === "system") return [{ role: "system", content: textOf(message) }];
  if (message.role === "user") {
    const content = message.parts.map((part) =>
      part.type === "file"
        ? toAttachment(part)
        : { type: "input_text" as const, text: "text" in part ? part.text : "" },
    );
    return [{ role: "user", content }];
  }
  return message.parts.flatMap((part): AgentInputItem[] => {
    switch (part.type) {
      case "text":
        return [{ role: "assistant", status: "completed", content: [{ type: "output_text", text: part.text }] }];
      case "tool_call":
        return [{ type: "function_call", callId: part.id, name: part.name, arguments: part.arguments }];
      case "tool_result":
        return [
          { type: "function_call_result", callId: part.id, name: part.name, status: "completed", output: part.output },
        ];
      default:
        return [];
    }
  });
}

function toAttachment(file: FilePart) {
  const text = attachedText(file);
  if (text !== undefined) return { type: "input_text" as const, text };
  if (file.mediaType.startsWith("image/")) return { type: "input_image" as const, image: urlOf(file) };
  return { type: "input_file" as const, file: urlOf(file), filename: file.filename ?? "file" };
}

export function toCall({ rawItem }: RunItem): ToolCall {
  const { callId, id, name, type, arguments: text } = rawItem as unknown as Record<string, string | undefined>;
  return { type: "tool_call", id: callId ?? id ?? "", name: name ?? type ?? "", arguments: text ?? "{}" };
}

/** Turns one run's stream into our events. */
export function createRelay(firstAuthor: string, emit: (event: AgentEvent) => void): (event: RunStreamEvent) => void {
  let author = firstAuthor;
  let partId = randomUUID();

  function onModelEvent({ data }: RunStreamEvent & { type: "raw_model_stream_event" }): void {
    if (data.type === "output_text_delta") emit({ type: "text_delta", partId, text: data.delta, author });
    else if (data.type === "model") {
      const { type, delta, choices } = data.event ?? {};
      const text = /^response\.reasoning(_summary)?_text\.delta$/.test(type) ? delta : choices?.[0]?.delta?.reasoning;
      if (typeof text === "string" && text) emit({ type: "reasoning_delta", partId: `${partId}r`, text, author });
    } else if (data.type === "response_done") {
      partId = randomUUID();
      const { inputTokens, outputTokens, inputTokensDetails, outputTokensDetails } = data.response.usage;
      const cacheReadTokens = [inputTokensDetails].flat()[0]?.cached_tokens || undefined;
      const reasoningTokens = [outputTokensDetails].flat()[0]?.reasoning_tokens || undefined;
      // The SDK writes 0 where the provider reported nothing.
      if (inputTokens || outputTokens) {
        emit({ type: "usage", usage: { inputTokens, outputTokens, cacheReadTokens, reasoningTokens }, author });
      }
    }
  }

  function onItem(item: RunItem): void {
    const raw = item.rawItem;
    if (raw.type === "function_call" && item.type !== "tool_approval_item") emit({ ...toCall(item), author });
    else if (raw.type === "function_call_result") {
      const output = [raw.output]
        .flat()
        .map((part) => toText((part as { text?: string }).text ?? part))
        .join("\n");
      const error = failureIn(output);
      emit({
        type: "tool_result",
        id: raw.callId,
        name: raw.name,
        output,
        ...(error && { isError: true, error }),
        author,
      });
    }
  }

  return (event) => {
    if (event.type === "raw_model_stream_event") onModelEvent(event);
    else if (event.type === "run_item_stream_event") onItem(event.item);
    else author = event.agent.name;
  };
}
