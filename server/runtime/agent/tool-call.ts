import { explain, toFailure } from "../../protocol/failure.ts";
import { errorResult } from "../../protocol/history.ts";
import { stringify, toText } from "../../protocol/json.ts";
import type { ToolCall, ToolResult } from "../../protocol/message.ts";
import type { Usage } from "../../protocol/usage.ts";
import { abortable } from "../abort.ts";
import { parse } from "../schema.ts";
import { TOOL_DURATION } from "../telemetry/instruments.ts";
import type { Operation } from "../telemetry/operation.ts";
import { recordError, recordResultType } from "./for-replay.ts";
import { isStoodIn } from "./gen-ai.ts";
import { runHooks, type ToolInvocation } from "./middleware.ts";
import type { RunScope } from "./scope.ts";
import type { Tool } from "./tool.ts";

export class UnknownToolError extends Error {
  override name = "UnknownToolError";
}

export interface ValidCall {
  call: ToolCall;
  tool: Tool;
  args: unknown;
}

/** A call that can run, or the result that tells the model why it cannot. */
export async function validateCall(scope: RunScope, call: ToolCall): Promise<ValidCall | ToolResult> {
  const tool = scope.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const error = new UnknownToolError(`The model called "${call.name}", which is not a tool of "${scope.agentName}".`);
    if (scope.options.terminateOnUnknownCalls) throw error;
    return failedResult(scope, call, `There is no tool named "${call.name}".`, error);
  }
  try {
    // Some providers send no text at all for a call without arguments.
    const value = JSON.parse(call.arguments.trim() || "{}");
    return { call, tool, args: tool.input ? await parse(tool.input, value, `arguments for "${call.name}"`) : value };
  } catch (error) {
    return failedResult(scope, call, "The arguments are not valid for this tool.", error);
  }
}

function failedResult(scope: RunScope, call: ToolCall, summary: string, thrown: unknown): ToolResult {
  const error = toFailure(thrown);
  const addsDetail = scope.options.includeDetailedErrors && summary !== error.message;
  return { ...errorResult(call, addsDetail ? `${summary} ${explain(error)}` : summary), error };
}

/** Runs a call through the middleware. A failure becomes its result; only cancellation throws. */
export async function executeCall(
  scope: RunScope,
  valid: ValidCall,
): Promise<{ result: ToolResult; endsRun: boolean }> {
  const { agentName, signal } = scope;
  const invocation: ToolInvocation = { ...valid, agentName, signal };
  let endsRun = false;
  try {
    await runHooks(scope.middleware, "tool", invocation, async () => {
      invocation.result = await traceExecution(scope, invocation);
    });
  } catch (error) {
    signal.throwIfAborted();
    endsRun = (error as Error | undefined)?.name === "MiddlewareTermination";
    const summary = (error as Error | undefined)?.name === "ToolError" ? (error as Error).message : "The tool failed.";
    if (!endsRun) return { result: failedResult(scope, valid.call, summary, error), endsRun };
  }
  const { id, name } = valid.call;
  return { result: { type: "tool_result", id, name, output: toText(invocation.result) }, endsRun };
}

export function traceExecution(
  {
    invocation,
    signal,
    emit,
  }: Pick<RunScope, "signal" | "emit"> & { invocation: Pick<Operation, "telemetry" | "context"> },
  { tool, call, args, attributes: added }: ValidCall & Pick<ToolInvocation, "attributes">,
): Promise<unknown> {
  const { telemetry } = invocation;
  const identity = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool.name,
    "gen_ai.tool.type": "function",
  };
  const argumentsText = telemetry.capturesContent ? stringify(args) : undefined;
  const operation = telemetry.start(`execute_tool ${tool.name}`, {
    parent: invocation.context,
    attributes: {
      ...added,
      ...identity,
      "gen_ai.tool.call.id": call.id || "unknown",
      "gen_ai.tool.description": tool.description,
      "gen_ai.tool.call.arguments": argumentsText,
    },
  });
  operation.log("INFO", `Calling ${tool.name}`);
  if (argumentsText !== undefined) operation.log("DEBUG", argumentsText, { eventName: "gen_ai.tool.call.arguments" });

  async function execute(): Promise<unknown> {
    try {
      const reportUsage = (usage: Usage) => emit({ type: "usage", usage });
      const result = await abortable(signal, () => tool.execute?.(args, { signal, callId: call.id, reportUsage }));
      operation.log("INFO", `${tool.name} succeeded`);
      if (telemetry.capturesContent) {
        const text = toText(result);
        operation.setContent("gen_ai.tool.call.result", () => text);
        recordResultType(operation, result, text);
        operation.log("DEBUG", text, { eventName: "gen_ai.tool.call.result" });
      }
      return result;
    } catch (error) {
      if (!signal.aborted) recordError(operation, error);
      if (!signal.aborted) operation.log("ERROR", `${tool.name} failed: ${operation.describe(toFailure(error))}`);
      throw error;
    }
  }

  return operation.run(execute, () => {
    const { elapsedSeconds, errorType } = operation;
    operation.span.setAttribute(TOOL_DURATION.name, elapsedSeconds);
    operation.log("INFO", `${tool.name} took ${elapsedSeconds.toFixed(6)} s`);
    const attributes = {
      ...identity,
      "agent_framework.function.name": tool.name,
      ...(errorType && { "error.type": errorType }),
    };
    if (!isStoodIn(added)) telemetry.measure(TOOL_DURATION, elapsedSeconds, attributes, operation.context);
  });
}
