import type { HumanRequest } from "../../protocol/events.ts";
import { errorResult, REJECTED } from "../../protocol/history.ts";
import type { ToolCall, ToolResult } from "../../protocol/message.ts";
import { abortable } from "../abort.ts";
import { andThen, type MaybeAsync, mapAll } from "../maybe-async.ts";
import type { Limits } from "./limits.ts";
import type { RunScope } from "./scope.ts";
import { type Execution, executeCall, type ValidCall, validateCall } from "./tool-call.ts";

export type Round =
  | { kind: "ran"; results: ToolResult[]; endsRun: boolean }
  | { kind: "needsApproval"; requests: HumanRequest[] }
  | { kind: "forCaller"; calls: ToolCall[] };

const needsApproval = ({ tool, args }: ValidCall): boolean | undefined | Promise<boolean> =>
  typeof tool.needsApproval === "function" ? tool.needsApproval(args) : tool.needsApproval;

/** Runs the calls of one reply together. While any of them waits for a person or the caller, none runs. */
export async function runRound(
  scope: RunScope,
  calls: ToolCall[],
  answers: Record<string, boolean>,
  limits: Limits,
): Promise<Round> {
  const checked = await mapAll(calls, (call) => validateCall(scope, call));
  const valid = checked.filter((entry) => "tool" in entry);

  const forCaller = valid.filter(({ tool }) => !tool.execute).map(({ call }) => call);
  if (forCaller.length > 0) return { kind: "forCaller", calls: forCaller };

  const requests: HumanRequest[] = [];
  for (const entry of valid) {
    const { call } = entry;
    if (!entry.tool.needsApproval || typeof answers[call.id] === "boolean") continue;
    if (await abortable(scope.signal, () => needsApproval(entry)))
      requests.push({ kind: "approval", id: call.id, call, author: scope.agentName });
  }
  if (requests.length > 0) return { kind: "needsApproval", requests };

  let endsRun = false;
  function refusalOf({ call, tool }: ValidCall): ToolResult | undefined {
    if (answers[call.id] === false) return errorResult(call, REJECTED);
    return limits.admit(tool) ? undefined : errorResult(call, "This tool has reached its limit for this run.");
  }
  function settle(entry: ValidCall | ToolResult): MaybeAsync<Execution> {
    if (!("tool" in entry)) return { result: entry, endsRun: false };
    const result = refusalOf(entry);
    return result ? { result, endsRun: false } : executeCall(scope, entry);
  }
  scope.signal.throwIfAborted();
  const results = await mapAll(checked, (entry) =>
    andThen(settle(entry), (execution) => {
      endsRun ||= execution.endsRun;
      scope.emit(execution.result);
      return execution.result;
    }),
  );
  return { kind: "ran", results, endsRun };
}
