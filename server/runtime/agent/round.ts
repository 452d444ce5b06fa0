import type { HumanRequest } from "../../protocol/events.ts";
import { errorResult, REJECTED } from "../../protocol/history.ts";
import type { ToolCall, ToolResult } from "../../protocol/message.ts";
import { abortable } from "../abort.ts";
import type { Limits } from "./limits.ts";
import type { RunScope } from "./scope.ts";
import { executeCall, type ValidCall, validateCall } from "./tool-call.ts";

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
  const checked = await Promise.all(calls.map((call) => validateCall(scope, call)));
  const valid = checked.filter((entry) => "tool" in entry);

  const forCaller = valid.filter(({ tool }) => !tool.execute).map(({ call }) => call);
  if (forCaller.length > 0) return { kind: "forCaller", calls: forCaller };

  const requests: HumanRequest[] = [];
  for (const entry of valid) {
    const { call } = entry;
    if (typeof answers[call.id] !== "boolean" && (await abortable(scope.signal, () => needsApproval(entry)))) {
      requests.push({ kind: "approval", id: call.id, call, author: scope.agentName });
    }
  }
  if (requests.length > 0) return { kind: "needsApproval", requests };

  let endsRun = false;
  async function settle(entry: ValidCall | ToolResult): Promise<ToolResult> {
    if (!("tool" in entry)) return entry;
    if (answers[entry.call.id] === false) return errorResult(entry.call, REJECTED);
    if (!limits.admit(entry.tool)) return errorResult(entry.call, "This tool has reached its limit for this run.");
    const outcome = await executeCall(scope, entry);
    endsRun ||= outcome.endsRun;
    return outcome.result;
  }
  const results = await Promise.all(
    checked.map(async (entry) => {
      const result = await settle(entry);
      scope.emit(result);
      return result;
    }),
  );
  return { kind: "ran", results, endsRun };
}
