// Finds what the answers and outputs in a request are for.
import { Refusal } from "../../protocol/failure.ts";
import { openCalls } from "../../protocol/history.ts";
import type { Json } from "../../protocol/json.ts";
import type { Message } from "../../protocol/message.ts";
import type { Run } from "../../protocol/run.ts";
import { applyEvents, emptyRun, pendingRequests } from "../../protocol/run-view.ts";
import type { Store } from "../../store/store.ts";

export const requestsOf = (run: Run, store: Store) => pendingRequests(applyEvents(emptyRun(), store.runs.events(run)));

export const nothingWaitsFor = (id: string): Refusal =>
  new Refusal(400, "unknown_request", `Nothing waits for an answer to "${id}". It may have had one.`, "input");

export const waitsFor = (run: Run, answers: Map<string, Json>, store: Store): boolean =>
  requestsOf(run, store).some(({ id }) => answers.has(id));

/** The results of calls that the agent left to its caller. */
export function resultsFor(outputs: Map<string, string>, history: Message[]): Message {
  const calls = openCalls(history);
  const parts = Array.from(outputs, ([id, output]) => {
    const name = calls.find((call) => call.id === id)?.name;
    if (name === undefined) throw nothingWaitsFor(id);
    return { type: "tool_result" as const, id, name, output };
  });
  return { role: "tool", parts };
}
