import { explain, toFailure } from "../../protocol/failure.ts";
import { errorResult } from "../../protocol/history.ts";
import { stringify, toText } from "../../protocol/json.ts";
import type { ToolCall, ToolResult } from "../../protocol/message.ts";
import type { Usage } from "../../protocol/usage.ts";
import { untilAborted } from "../abort.ts";
import { andThen, attempt, type MaybeAsync } from "../maybe-async.ts";
import { parseSoon } from "../schema.ts";
import { TOOL_DURATION } from "../telemetry/instruments.ts";
import type { Operation } from "../telemetry/operation.ts";
import { recordError, recordResultType } from "./for-replay.ts";
import { isStoodIn } from "./gen-ai.ts";
import { runHooks, type ToolInvocation } from "./middleware.ts";
import type { RunScope } from "./scope.ts";
import type { Tool } from "./tool.ts";

/** A result stays in the conversation, and is sent with every later prompt. */
const MAX_RESULT_CHARS = 32 * 2 ** 20;

class UnknownToolError extends Error {
  override name = "UnknownToolError";
}

export interface ValidCall {
  call: ToolCall;
  tool: Tool;
  args: unknown;
}

export interface Execution {
  result: ToolResult;
  endsRun: boolean;
}

/** A call that can run, or the result that tells the model why it cannot. */
export function validateCall(scope: RunScope, call: ToolCall): MaybeAsync<ValidCall | ToolResult> {
  const tool = scope.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const error = new UnknownToolError(`The model called "${call.name}", which is not a tool of "${scope.agentName}".`);
    if (scope.options.terminateOnUnknownCalls) throw error;
    return failedResult(scope, call, `There is no tool named "${call.name}".`, error);
  }
  return attempt(
    () => {
      // Some providers send no text at all for a call without arguments.
      const value = JSON.parse(call.arguments.trim() || "{}");
      return tool.input ? parseSoon(tool.input, value, `arguments for "${call.name}"`) : value;
    },
    (args): ValidCall | ToolResult => ({ call, tool, args }),
    (error) => failedResult(scope, call, "The arguments are not valid for this tool.", error),
  );
}

function failedResult(scope: RunScope, call: ToolCall, summary: string, thrown: unknown): ToolResult {
  const error = toFailure(thrown);
  const addsDetail = scope.options.includeDetailedErrors && summary !== error.message;
  return { ...errorResult(call, addsDetail ? `${summary} ${explain(error)}` : summary), error };
}

/** Runs a call through the middleware. A failure becomes its result; only cancellation throws. */
export function executeCall(scope: RunScope, valid: ValidCall): MaybeAsync<Execution> {
  const { agentName, signal, middleware } = scope;
  const { call, tool, args } = valid;
  const invocation: ToolInvocation = { call, tool, args, agentName, signal };
  const finish = (endsRun: boolean): Execution => ({
    result: { type: "tool_result", id: call.id, name: call.name, output: toText(invocation.result) },
    endsRun,
  });
  const execute = async () => {
    invocation.result = await traceExecution(scope, invocation);
  };
  return attempt(
    () => runHooks(middleware, "tool", invocation, execute),
    () => finish(false),
    (error) => {
      signal.throwIfAborted();
      const { name, message } = (error ?? {}) as Error;
      if (name === "MiddlewareTermination") return finish(true);
      return {
        result: failedResult(scope, call, name === "ToolError" ? message : "The tool failed.", error),
        endsRun: false,
      };
    },
  );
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
    attributes: Object.assign({}, added, identity, {
      "gen_ai.tool.call.id": call.id || "unknown",
      "gen_ai.tool.description": tool.description,
      "gen_ai.tool.call.arguments": argumentsText,
    }),
  });
  operation.log("INFO", `Calling ${tool.name}`);
  if (argumentsText !== undefined) operation.log("DEBUG", argumentsText, { eventName: "gen_ai.tool.call.arguments" });

  const reportUsage = (usage: Usage) => emit({ type: "usage", usage });
  const execute = () =>
    andThen(
      untilAborted(signal, () => tool.execute?.(args, { signal, callId: call.id, reportUsage })),
      (result) => {
        signal.throwIfAborted();
        const text = toText(result);
        if (text.length > MAX_RESULT_CHARS)
          throw new RangeError(
            `The result of "${tool.name}" is over ${MAX_RESULT_CHARS / 2 ** 20} MiB. Return a part of it.`,
          );
        operation.log("INFO", `${tool.name} succeeded`);
        if (!telemetry.capturesContent) return result;
        operation.setContent("gen_ai.tool.call.result", () => text);
        recordResultType(operation, result, text);
        operation.log("DEBUG", text, { eventName: "gen_ai.tool.call.result" });
        return result;
      },
    );

  return operation.run(execute, (thrown) => {
    if (thrown && !signal.aborted) {
      recordError(operation, thrown.error);
      operation.log("ERROR", `${tool.name} failed: ${operation.describe(toFailure(thrown.error))}`);
    }
    const { elapsedSeconds, errorType } = operation;
    operation.span.setAttribute(TOOL_DURATION.name, elapsedSeconds);
    operation.log("INFO", `${tool.name} took ${elapsedSeconds.toFixed(6)} s`);
    if (!telemetry.takesMetrics || isStoodIn(added)) return;
    const attributes = {
      ...identity,
      "agent_framework.function.name": tool.name,
      ...(errorType && { "error.type": errorType }),
    };
    telemetry.measure(TOOL_DURATION, elapsedSeconds, attributes, operation.context);
  });
}
