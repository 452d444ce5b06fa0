import { randomUUID } from "node:crypto";
import { type Attributes, SpanKind } from "@opentelemetry/api";
import { REPLAY_ATTRIBUTES } from "../../protocol/debug.ts";
import type { AgentEvent } from "../../protocol/events.ts";
import { toFailure } from "../../protocol/failure.ts";
import { toolCallsOf } from "../../protocol/message.ts";
import { eventsOf } from "../../protocol/run-view.ts";
import { abortable } from "../abort.ts";
import type { ModelReply, ModelRequest } from "../models/model.ts";
import { PromptWriter } from "../models/prompt-writer.ts";
import { connect, identify } from "../models/providers.ts";
import { readReply } from "../models/read-reply.ts";
import { withRetries } from "../models/retry.ts";
import { CHAT_DURATION, TIME_TO_FIRST_CHUNK, TOKEN_USAGE } from "../telemetry/instruments.ts";
import type { Operation } from "../telemetry/operation.ts";
import { addAmbient } from "./ambient.ts";
import { recordError } from "./for-replay.ts";
import { isStoodIn, MessageRecorder, providerName, settingsAttributes, usageAttributes } from "./gen-ai.ts";
import { type ChatCall, runHooks } from "./middleware.ts";
import type { RunScope } from "./scope.ts";

/** One request to the model, through the middleware. */
export async function chat(scope: RunScope, request: ModelRequest, prompts: PromptWriter): Promise<ModelReply> {
  const { agentName, signal, emit } = scope;
  if (!scope.middleware.some((entry) => entry.chat)) {
    const reply = await requestReply(scope, request, prompts, emit);
    reply.message.author = agentName;
    return reply;
  }
  const call: ChatCall = { ...request, agentName, signal };
  let hasStreamed = false;
  await runHooks(scope.middleware, "chat", call, async () => {
    // A user's hook may change a message in place.
    call.result = await requestReply(scope, call, hasUsersHook(scope) ? new PromptWriter() : prompts, (event) => {
      hasStreamed = true;
      emit(event);
    });
  });
  if (!call.result) throw new TypeError("A chat middleware skipped next() and set no result.");

  const message = { ...call.result.message, author: agentName };
  if (!hasStreamed) for (const event of eventsOf([message], randomUUID())) emit(event);
  return { finishReason: toolCallsOf(message).length > 0 ? "tool_call" : "stop", usage: {}, ...call.result, message };
}

function hasUsersHook({ middleware, invocation }: RunScope): boolean {
  const debuggers = addAmbient([], invocation.context);
  return middleware.some((entry) => entry.chat && !debuggers.includes(entry));
}

function requestReply(
  scope: RunScope,
  request: ModelRequest & Pick<ChatCall, "attributes">,
  prompts: PromptWriter,
  emit: (event: AgentEvent) => void,
): Promise<ModelReply> {
  const { signal, invocation } = scope;
  const { provider, id } = identify(request.model);
  const base: Attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": providerName(provider),
    "gen_ai.request.model": id || "unknown",
  };
  const operation = invocation.telemetry.start(`chat ${id || "unknown"}`, {
    parent: invocation.context,
    kind: SpanKind.CLIENT,
    attributes: Object.assign({}, request.attributes, base, settingsAttributes(request.settings), {
      "gen_ai.request.stream": true,
      "gen_ai.conversation.id": scope.conversationId,
    }),
  });
  const recorder = new MessageRecorder(operation, "chat", providerName(provider), scope.options.telemetry);
  recorder.input(request.instructions, request.messages, prompts);

  const reply: ModelReply = { message: { role: "assistant", parts: [] }, finishReason: "error", usage: {} };
  let firstChunkSeconds: number | undefined;

  /** What is learned on the way. */
  const learned: Attributes = {};

  async function stream(): Promise<ModelReply> {
    const connection = await connect(request.model);
    if (connection.endpoint) {
      learned["server.address"] = connection.endpoint.host;
      learned["server.port"] = connection.endpoint.port;
    }
    const parts = await withRetries(() => connection.send(request, signal, prompts), {
      maxRetries: request.settings.maxRetries ?? 2,
      signal,
      onRetry(error, waitMs) {
        const status = (error as { statusCode?: number }).statusCode;
        operation.addEvent("retry", {
          "error.type": toFailure(error).type,
          "http.response.status_code": status,
          "devui.wait_ms": Math.round(waitMs),
        });
      },
    });
    await readReply(parts, reply, (event) => {
      if (firstChunkSeconds === undefined) {
        firstChunkSeconds = operation.elapsedSeconds;
        operation.span.setAttribute("gen_ai.response.time_to_first_chunk", firstChunkSeconds);
        operation.refresh();
      }
      emit(event);
    });
    scope.emit({ type: "usage", usage: reply.usage });
    return reply;
  }

  return operation.run(
    () => abortable(signal, stream),
    (thrown) => {
      const { span, telemetry } = operation;
      if (thrown && !signal.aborted) recordError(operation, thrown.error);
      if (reply.responseModel) learned["gen_ai.response.model"] = reply.responseModel;
      if (reply.responseModel && !id) span.updateName(`chat ${reply.responseModel}`);
      if (reply.message.parts.length > 0) recorder.output([reply.message], reply.finishReason);
      if (telemetry.panel) recordForReplay(operation, scope, request, reply);
      span.setAttributes(learned).setAttributes(usageAttributes(reply.usage));
      span.setAttributes({
        "gen_ai.response.id": reply.responseId,
        "gen_ai.response.finish_reasons": [reply.finishReason],
      });
      if (telemetry.takesMetrics && !isStoodIn(request.attributes))
        measure(operation, { ...base, ...learned }, reply, firstChunkSeconds);
    },
  );
}

/** What a replay needs, and neither this span nor the agent's holds. */
function recordForReplay(operation: Operation, scope: RunScope, request: ModelRequest, reply: ModelReply): void {
  const providerData = reply.message.parts.map((part) => ("providerData" in part && part.providerData) || null);
  if (providerData.some(Boolean))
    operation.setContent(REPLAY_ATTRIBUTES.PROVIDER_DATA, () => JSON.stringify(providerData));
  operation.setContent(REPLAY_ATTRIBUTES.OUTPUT_SCHEMA, () => JSON.stringify(request.outputSchema));
  // Only a user's hook can make the tools differ from the agent's.
  if (!hasUsersHook(scope)) return;
  operation.setContent("gen_ai.tool.definitions", () =>
    JSON.stringify(request.tools.map((tool) => ({ type: "function", ...tool }))),
  );
}

function measure(operation: Operation, base: Attributes, reply: ModelReply, firstChunkSeconds?: number): void {
  const { telemetry, context, errorType } = operation;
  telemetry.measure(
    CHAT_DURATION,
    operation.elapsedSeconds,
    errorType ? { ...base, "error.type": errorType } : base,
    context,
  );
  if (firstChunkSeconds !== undefined) telemetry.measure(TIME_TO_FIRST_CHUNK, firstChunkSeconds, base, context);
  for (const [type, count] of [
    ["input", reply.usage.inputTokens],
    ["output", reply.usage.outputTokens],
  ] as const) {
    if (count !== undefined) telemetry.measure(TOKEN_USAGE, count, { ...base, "gen_ai.token.type": type }, context);
  }
}
