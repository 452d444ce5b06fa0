import { randomUUID } from "node:crypto";
import type { LanguageModelUsage, ModelMessage, TextStreamPart, ToolLoopAgent, ToolSet } from "ai";
import type { HumanRequest } from "../../protocol/events.ts";
import { explain, toFailure } from "../../protocol/failure.ts";
import { errorResult, REJECTED } from "../../protocol/history.ts";
import { type JsonObject, toJson, toText, tryParse } from "../../protocol/json.ts";
import type { ProviderData, ToolCall } from "../../protocol/message.ts";
import type { Usage } from "../../protocol/usage.ts";
import type { Tool } from "../agent/tool.ts";
import { shared } from "../entity.ts";
import { toPromptMessage } from "../models/call-options.ts";
import { Packages } from "../packages.ts";
import { conversationOf, type Driver, type DriverTurn, tracedBy, unsupported } from "./driver.ts";
import { turnTracerProvider } from "./tracing.ts";

const OTEL = "@ai-sdk/otel";

type Sdk = typeof import("ai");
type Integration = object;
type TelemetrySettings = { functionId?: string; integrations?: Integration | Integration[] };

/** An agent's settings are not public in version 6, and a custom agent has none. */
interface Settings {
  model?: string | { provider: string; modelId: string };
  instructions?: unknown;
  output?: unknown;
  telemetry?: TelemetrySettings;
  experimental_telemetry?: TelemetrySettings;
}

/** `approvals` has the SDK's id of each approval, by call id. */
type Paused = { messages: ModelMessage[]; approvals: Record<string, string> };

export async function driveAiSdkAgent(agent: ToolLoopAgent<never, ToolSet>): Promise<Driver> {
  const packages = new Packages();
  const version = packages.expect("ai", "An AI SDK agent");
  const major = Number.parseInt(version, 10);
  if (major !== 6 && major !== 7) throw unsupported("AI SDK", version, "versions 6 and 7 are", "ai@7");
  const sdk = await packages.load<Sdk>("ai");
  const { model, instructions, output, ...settings } = (agent as unknown as { settings?: Settings }).settings ?? {};
  const ownTelemetry = settings.telemetry ?? settings.experimental_telemetry;

  async function telemetryOf({ name }: DriverTurn) {
    const options = { functionId: name, ...ownTelemetry, isEnabled: true };
    if (major === 6) return { experimental_telemetry: { ...options, tracer: turnTracerProvider.getTracer("ai") } };
    return { telemetry: { ...options, integrations: await integrationsOf(packages, ownTelemetry) } };
  }

  return {
    info: {
      kind: "agent",
      framework: `AI SDK ${version}`,
      model: typeof model === "object" ? `${model.provider}/${model.modelId}` : model,
      instructions: toText(instructions) || undefined,
    },
    tools: await Promise.all(Object.entries(agent.tools ?? {}).map(([name, tool]) => toTool(sdk, name, tool))),
    ...(major === 6 ? { hasSpans: true } : await tracedBy(packages, OTEL)),
    async run(turn) {
      const messages = messagesFor(turn);
      const result = await agent.stream({
        messages,
        abortSignal: turn.signal,
        // An API client may send system messages.
        ...(messages.some(({ role }) => role === "system") && { allowSystemInMessages: true }),
        ...(turn.tracing && (await telemetryOf(turn))),
      });
      const { requests, approvals } = await relay(result.fullStream, turn);
      if (requests.length === 0) return { value: output ? tryParse(await result.text) : undefined };
      const { responseMessages } = result as { responseMessages?: Promise<ModelMessage[]> };
      const added = (await responseMessages) ?? (await result.response).messages;
      return { pause: { requests, state: toJson({ messages: [...messages, ...added], approvals }) } };
    },
  };
}

/** Version 7 traces through integrations. Ours takes the place of the user's own, which would double each span. */
async function integrationsOf(packages: Packages, own?: TelemetrySettings): Promise<Integration[]> {
  const { OpenTelemetry } = await packages.load<typeof import("@ai-sdk/otel")>(OTEL);
  const isOtel = (integration: Integration) => /OpenTelemetry$/.test(integration.constructor.name);
  const registry = globalThis as { AI_SDK_TELEMETRY_INTEGRATIONS?: Integration[] };
  const registered = registry.AI_SDK_TELEMETRY_INTEGRATIONS ?? [];
  const ours = shared(
    "ai-sdk-otel",
    () => new OpenTelemetry({ tracer: turnTracerProvider.getTracer("gen_ai"), agentSpanName: "functionId" }),
  );
  // Registered, it also sees the model calls that tools make.
  if (!registered.some(isOtel)) registry.AI_SDK_TELEMETRY_INTEGRATIONS = [...registered, ours];
  return [...[own?.integrations ?? registered].flat().filter((integration) => !isOtel(integration)), ours];
}

function messagesFor(turn: DriverTurn): ModelMessage[] {
  if (!turn.resume) return conversationOf(turn).map((message) => toPromptMessage(message, "v3") as ModelMessage);
  const { state, answers } = turn.resume;
  const { messages, approvals } = state as unknown as Paused;
  const content = Object.entries(approvals).map(([callId, approvalId]) => ({
    type: "tool-approval-response" as const,
    approvalId,
    approved: answers[callId] === true,
  }));
  return [...messages, { role: "tool", content }];
}

/** Emits the stream as events, and gathers the calls that wait for a person. */
async function relay(stream: AsyncIterable<TextStreamPart<ToolSet>>, { emit, signal }: DriverTurn) {
  const requests: HumanRequest[] = [];
  const approvals: Paused["approvals"] = {};
  const errors: unknown[] = [];
  // Providers use the same part ids in every step.
  let step = randomUUID();

  for await (const part of stream) {
    const providerData = (part as { providerMetadata?: ProviderData }).providerMetadata;
    switch (part.type) {
      case "text-delta":
        emit({ type: "text_delta", partId: `${step}t${part.id}`, text: part.text, providerData });
        break;
      case "reasoning-delta":
      case "reasoning-end": {
        const text = "text" in part ? part.text : "";
        if (text || providerData) emit({ type: "reasoning_delta", partId: `${step}r${part.id}`, text, providerData });
        break;
      }
      case "file":
        emit({ type: "file", mediaType: part.file.mediaType, data: part.file.base64 });
        break;
      case "tool-call":
        // A provider's own tool, such as its web search, cannot be sent back as a function call.
        if (!part.providerExecuted) emit({ ...toCall(part), providerData });
        break;
      case "tool-result":
        if (part.preliminary) break;
        emit({ type: "tool_result", id: part.toolCallId, name: part.toolName, output: toText(part.output) });
        break;
      case "tool-error": {
        const error = toFailure(part.error);
        emit({ ...errorResult(toCall(part), explain(error)), error });
        break;
      }
      case "tool-output-denied":
        emit(errorResult(toCall(part), REJECTED));
        break;
      case "tool-approval-request":
        if ((part as { isAutomatic?: boolean }).isAutomatic) break;
        approvals[part.toolCall.toolCallId] = part.approvalId;
        requests.push({ kind: "approval", id: part.toolCall.toolCallId, call: toCall(part.toolCall) });
        break;
      case "finish-step":
        step = randomUUID();
        emit({ type: "usage", usage: toUsage(part.usage) });
        break;
      case "error":
        // The SDK ends its spans only when the stream is read to its end.
        errors.push(part.error);
        break;
      case "abort":
        signal.throwIfAborted();
        errors.push(new Error(`The agent gave up: ${part.reason ?? "its timeout passed"}`));
    }
  }
  if (errors.length > 0) throw errors[0];
  return { requests, approvals };
}

const toCall = (part: { toolCallId: string; toolName: string; input?: unknown }): ToolCall => ({
  type: "tool_call",
  id: part.toolCallId,
  name: part.toolName,
  arguments: toText(part.input),
});

const toUsage = (usage: LanguageModelUsage): Usage => ({
  inputTokens: usage.inputTokens,
  outputTokens: usage.outputTokens,
  cacheReadTokens: usage.inputTokenDetails?.cacheReadTokens || undefined,
  cacheWriteTokens: usage.inputTokenDetails?.cacheWriteTokens || undefined,
  reasoningTokens: usage.outputTokenDetails?.reasoningTokens || undefined,
});

async function toTool(sdk: Sdk, name: string, tool: ToolSet[string]): Promise<Tool> {
  const schema = sdk.asSchema(tool.inputSchema);
  const { $schema, ...parameters } = (await schema.jsonSchema) as JsonObject;
  async function validate(value: unknown) {
    const result = (await schema.validate?.(value)) ?? { success: true, value };
    if (result.success) return { value: result.value };
    const { issues, cause } = result.error as { issues?: []; cause?: [] };
    return { issues: [issues, cause].find(Array.isArray) ?? [{ message: result.error.message }] };
  }
  return {
    name,
    description: typeof tool.description === "string" ? tool.description : undefined,
    parameters,
    input: { "~standard": { version: 1, vendor: "ai", validate } },
    needsApproval: Boolean(tool.needsApproval),
    execute:
      tool.execute &&
      (async (args, { signal, callId }) => {
        const returned = await tool.execute?.(args, { toolCallId: callId, messages: [], abortSignal: signal });
        let last = returned;
        // A tool that streams yields its result last.
        if (returned?.[Symbol.asyncIterator]) for await (last of returned);
        return last;
      }),
  };
}
