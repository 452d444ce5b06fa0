// A call is answered by swapping its model or its tool, so its span, its events and the loop around it are the usual ones.
import type { LanguageModelV3StreamPart } from "@ai-sdk/provider";
import { type JsonObject, toText } from "../../protocol/json.ts";
import type { RecordedError, RecordedModelCall, RecordedToolCall } from "../../protocol/recording.ts";
import type { ChatCall, ToolInvocation } from "../../runtime/agent/middleware.ts";
import { identify } from "../../runtime/models/providers.ts";

export type Call = ChatCall | ToolInvocation;

/** A reply, a result or an error. */
export type Answer = Partial<
  Pick<RecordedModelCall, "reply" | "finishReason"> & Pick<RecordedToolCall, "result" | "error">
>;

const FINISH_REASONS: Record<string, string> = { tool_call: "tool-calls", content_filter: "content-filter" };

export function toError({ type, message, fields, cause }: RecordedError): Error {
  // An error's type is the name of its class, which may differ from its `name`.
  const Recorded = Object.defineProperty(class extends Error {}, "name", { value: type });
  return Object.assign(new Recorded(message, cause && { cause: toError(cause) }), { name: type }, fields);
}

export function tag(call: Call, key: string, value: string | boolean = true): void {
  call.attributes = { ...call.attributes, [key]: value };
}

/** Outer middleware may call `next` again, and must then find the call as it left it. */
export async function restoring<T>(call: Call, work: () => Promise<T>): Promise<T> {
  const original = { ...("tool" in call ? { tool: call.tool } : { model: call.model }), attributes: call.attributes };
  try {
    return await work();
  } finally {
    Object.assign(call, original);
  }
}

/** `answer` is asked for inside the call's span. */
export function standIn(call: Call, answer: () => Answer): void {
  if ("tool" in call) {
    const execute = () => {
      const { result, error } = answer();
      if (error) throw toError(error);
      return result;
    };
    call.tool = { ...call.tool, execute };
    return;
  }
  const { provider, id } = identify(call.model);
  const doStream = async () => {
    const chunks = chunksOf(answer());
    const stream = new ReadableStream({
      start(controller) {
        for (const chunk of chunks) controller.enqueue(chunk);
        controller.close();
      },
    });
    return { stream };
  };
  call.model = { specificationVersion: "v3", provider, modelId: id, doStream };
}

function chunksOf({ reply = [], finishReason = "stop", error }: Answer): LanguageModelV3StreamPart[] {
  const finish = {
    type: "finish",
    finishReason: { unified: FINISH_REASONS[finishReason] ?? finishReason },
    // Nothing was spent.
    usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } },
  };
  return [
    ...reply.map(chunkOf),
    error ? { type: "error", error: toError(error) } : finish,
  ] as LanguageModelV3StreamPart[];
}

function chunkOf(part: JsonObject, index: number): object {
  const providerMetadata = part.providerData;
  switch (part.type) {
    case "tool_call":
      return {
        type: "tool-call",
        toolCallId: part.id,
        toolName: part.name,
        input: toText(part.arguments),
        providerMetadata,
      };
    case "blob":
      return { type: "file", mediaType: part.mime_type, data: part.content };
    case "uri":
      return { type: "file", mediaType: part.mime_type, data: { url: new URL(String(part.uri)) } };
    default:
      return { type: `${part.type}-delta`, id: String(index), delta: part.content, providerMetadata };
  }
}
