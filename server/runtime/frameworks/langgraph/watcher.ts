import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { ChatGeneration } from "@langchain/core/outputs";
import { type Failure, toFailure } from "../../../protocol/failure.ts";
import { PATH_SEPARATOR } from "../../../protocol/workflow.ts";
import { isCancellation } from "../../abort.ts";
import type { DriverTurn } from "../driver.ts";
import { eventsOfMessage, type Messages, messagesIn, plain, reasoningOf } from "./messages.ts";
import { type GraphSpans, isControlFlow, type NodeRun } from "./spans.ts";

type Metadata = Record<string, unknown> | undefined;

/** What a watcher keeps up to date, and the one after a pause goes on from. */
export type Progress = {
  superstep: number;
  /** The node that made each tool call. Its result belongs with it, though another node runs it. */
  callers: Record<string, string>;
};

/** A node inside a subgraph has the namespace `outer:task|inner:task`. */
function pathOf(metadata: Metadata): string[] {
  const steps = String(metadata?.langgraph_checkpoint_ns ?? "").split("|");
  return steps.filter((step) => step.includes(":")).map((step) => step.slice(0, step.indexOf(":")));
}

/**
 * A LangChain callback handler that emits what a graph does. Callbacks come in the order in which things happen, which
 * the graph's streams do not promise across modes.
 */
export function createWatcher(
  lc: Messages,
  { emit }: DriverTurn,
  spans: GraphSpans,
  progress: Progress,
  isChat: boolean,
): CallbackHandlerMethods {
  const nodes = new Map<string, NodeRun & { saidBefore: number }>();
  const models = new Map<string, { executorId: string; isShown: boolean; text: string }>();
  /** By call id. A node that catches a tool's error passes on only its message. */
  const failures = new Map<string | undefined, { isError: true; error: Failure }>();
  /** Ids of the messages that a node was given. */
  const given = new Set<string | undefined>();
  /** Each text, call and result so far. A node's update repeats what its model or its subgraph said. */
  const said: string[] = [];
  const { callers } = progress;
  let lastStep: unknown;

  function show(message: BaseMessage, node: string, saidBefore: number): void {
    if (message.id && given.has(message.id)) return;
    for (const event of eventsOfMessage(message)) {
      const key = "id" in event ? `${event.type} ${event.id}` : message.text;
      if (said.includes(key, saidBefore)) continue;
      said.push(key);
      if (event.type === "tool_call") callers[event.id] = node;
      if (event.type !== "tool_result") emit({ ...event, executorId: node });
      else emit({ ...event, executorId: callers[event.id], ...failures.get(event.id) });
    }
  }

  function finish(runId: string, output: unknown, error?: unknown): void {
    const node = nodes.get(runId);
    if (!node) return;
    nodes.delete(runId);
    const executorId = node.path.join(PATH_SEPARATOR);
    const data = plain(lc, output);
    if (isChat) for (const message of messagesIn(lc, output)) show(message, executorId, node.saidBefore);
    const isControl = isControlFlow(error);
    const isFailure = error !== undefined && !isControl;
    spans.endNode(node, {
      output: data,
      isPaused: isControl && /Interrupt/.test((error as Error).name),
      ...(isFailure && { error }),
    });
    // When one node fails, those beside it are stopped.
    if (isCancellation(error)) return;
    emit(
      isFailure
        ? { type: "executor_failed", executorId, error: toFailure(error) }
        : { type: "executor_completed", executorId, data },
    );
  }

  const methods: CallbackHandlerMethods = {
    handleChainStart(_chain, inputs, runId, parentRunId, tags, metadata, _type, name) {
      const isNode = name === metadata?.langgraph_node && tags?.some((tag) => tag.startsWith("graph:step:"));
      const path = pathOf(metadata);
      if (!isNode || (tags?.includes("langsmith:hidden") && !spans.isDrawn(path))) {
        // The graph's own run has no parent, and its plumbing is tagged.
        if (!parentRunId || tags?.includes("langsmith:hidden")) spans.skip(runId, parentRunId);
        return;
      }
      if (path.length === 1 && metadata?.langgraph_step !== lastStep) {
        lastStep = metadata?.langgraph_step;
        emit({ type: "superstep_started", superstep: ++progress.superstep });
      }
      for (const { id } of messagesIn(lc, inputs)) given.add(id);
      const data = plain(lc, inputs);
      const step = Number(metadata?.langgraph_step);
      const node = spans.startNode(
        { runId, parentRunId, path, step, superstep: path.length === 1 ? progress.superstep : step },
        data,
      );
      nodes.set(runId, { ...node, saidBefore: said.length });
      emit({ type: "executor_invoked", executorId: path.join(PATH_SEPARATOR), data });
    },
    handleChainEnd: (outputs, runId) => finish(runId, outputs),
    handleChainError: (error, runId) => finish(runId, undefined, error),

    handleToolStart(_tool, _input, runId, _parentRunId, _tags, _metadata, _name, callId) {
      spans.callIds.set(runId, callId);
    },
    handleToolError(error, runId) {
      if (!isControlFlow(error)) failures.set(spans.callIds.get(runId), { isError: true, error: toFailure(error) });
    },

    handleChatModelStart(_model, _messages, runId, _parentRunId, _extra, tags, metadata) {
      const isShown = !tags?.some((tag) => tag.endsWith("nostream"));
      models.set(runId, { executorId: pathOf(metadata).join(PATH_SEPARATOR), isShown, text: "" });
    },
    handleLLMNewToken(token, _index, runId, _parentRunId, _tags, fields) {
      const model = models.get(runId);
      if (!model?.isShown) return;
      const { executorId } = model;
      const message = (fields?.chunk as ChatGeneration | undefined)?.message;
      const reasoning = message && reasoningOf(message);
      if (reasoning) emit({ type: "reasoning_delta", partId: `${runId}r`, text: reasoning, executorId });
      const text = message ? message.text : token;
      if (text) emit({ type: "text_delta", partId: runId, text, executorId });
      model.text += text;
    },
    handleLLMEnd({ generations }, runId) {
      const { executorId, text } = models.get(runId) ?? {};
      models.delete(runId);
      if (text) said.push(text);
      const usage = ((generations[0]?.[0] as ChatGeneration | undefined)?.message as AIMessage | undefined)
        ?.usage_metadata;
      if (!usage) return;
      emit({
        type: "usage",
        executorId,
        usage: {
          inputTokens: usage.input_tokens,
          outputTokens: usage.output_tokens,
          cacheReadTokens: usage.input_token_details?.cache_read || undefined,
          cacheWriteTokens: usage.input_token_details?.cache_creation || undefined,
          reasoningTokens: usage.output_token_details?.reasoning || undefined,
        },
      });
    },
  };
  // Unless it is awaited, a handler runs later, from one queue for the whole process.
  const handler: CallbackHandlerMethods & Record<string, unknown> = {
    ...methods,
    name: "agent-devui",
    awaitHandlers: true,
    lc_prefer_streaming: true,
    copy: () => handler,
  };
  return handler;
}
