import type { Attributes } from "@opentelemetry/api";
import type { Message, ToolCall } from "../../protocol/message.ts";
import { abortable } from "../abort.ts";
import type { ModelReply, ModelRequest, ModelSettings } from "../models/model.ts";
import type { Schema } from "../schema.ts";
import type { Turn } from "./loop.ts";
import type { Tool } from "./tool.ts";

interface BaseContext {
  readonly agentName: string;
  readonly signal: AbortSignal;
}

export interface AgentCall extends BaseContext {
  /** The history, then the new input. */
  messages: Message[];
  instructions?: string;
  settings: ModelSettings;
  /** Fields that are left out of a replacement are empty. */
  result?: Pick<Turn, "messages"> & Partial<Turn>;
}

export interface ChatCall extends BaseContext, ModelRequest {
  /** Added to the call's span. */
  attributes?: Attributes;
  result?: Pick<ModelReply, "message"> & Partial<ModelReply>;
}

export interface ToolInvocation extends BaseContext {
  /** Added to the call's span. */
  attributes?: Attributes;
  tool: Tool;
  readonly call: ToolCall;
  /** Already validated. */
  args: unknown;
  result?: unknown;
}

export interface ExecutorCall {
  /** In a sub-workflow, a path such as `review/lint`. */
  readonly executorId: string;
  readonly superstep: number;
  readonly signal: AbortSignal;
  /** What the executor takes. Absent for an answer. */
  readonly schema?: Schema;
  /** The message or the answer, already validated. */
  message: unknown;
}

export type Hook<Context> = (context: Context, next: () => Promise<void>) => void | Promise<void>;

/** Each hook may change its context, replace `context.result`, or skip `next`. The first middleware is outermost. */
export interface Middleware {
  name?: string;
  /** Wraps the whole run, outside `invoke_agent`. */
  agent?: Hook<AgentCall>;
  /** Wraps each model request, outside `chat`. */
  chat?: Hook<ChatCall>;
  /** Wraps each tool call, outside `execute_tool`. */
  tool?: Hook<ToolInvocation>;
  /** In a workflow's run, wraps each handler call, outside `executor.process`. */
  executor?: Hook<ExecutorCall>;
}

/** Thrown from a `tool` hook, it ends the run without another model request. `context.result` is the call's result. */
export class MiddlewareTermination extends Error {
  override name = "MiddlewareTermination";
}

type Kind = "agent" | "chat" | "tool" | "executor";
type ContextOf<K extends Kind> = Parameters<NonNullable<Middleware[K]>>[0];

export function runHooks<K extends Kind>(
  middleware: readonly Middleware[],
  kind: K,
  context: ContextOf<K>,
  innermost: () => Promise<void>,
): Promise<void> {
  const chain = middleware.reduceRight((next, entry) => {
    const hook = entry[kind] as Hook<ContextOf<K>> | undefined;
    return hook ? () => abortable(context.signal, () => hook.call(entry, context, next)) : next;
  }, innermost);
  return chain();
}
