import { randomUUID } from "node:crypto";
import type { StateSnapshot } from "@langchain/langgraph";
import type { HumanRequest } from "../../../protocol/events.ts";
import { REJECTED } from "../../../protocol/history.ts";
import { type Json, type JsonObject, stringify, toJson } from "../../../protocol/json.ts";

/**
 * By LangGraph's id of each interrupt: the id of the request that answers it, or of each approval if it is a review.
 * Ours are new each time, since LangGraph's may come again when a node asks twice.
 */
export type Asked = Record<string, string | string[]>;

/** What LangChain's human-in-the-loop middleware interrupts with. */
type Review = { actionRequests?: { name: string; args: unknown }[]; reviewConfigs?: unknown };

export function requestsOf(tasks: StateSnapshot["tasks"]): { requests: HumanRequest[]; asked: Asked } {
  const requests: HumanRequest[] = [];
  const asked: Asked = {};
  for (const { name: executorId, interrupts } of tasks) {
    for (const { id = "", value, ...rest } of interrupts) {
      const { actionRequests, reviewConfigs } = (value ?? {}) as Review;
      if (Array.isArray(actionRequests) && reviewConfigs) {
        const calls = actionRequests.map(({ name, args }) => ({ id: randomUUID(), name, arguments: stringify(args) }));
        asked[id] = calls.map((call) => call.id);
        for (const call of calls)
          requests.push({ kind: "approval", id: call.id, call: { type: "tool_call", ...call }, executorId });
      } else {
        const ours = randomUUID();
        asked[id] = ours;
        const schema = (rest as { response_schema?: JsonObject }).response_schema ?? {};
        requests.push({ kind: "input", id: ours, data: toJson(value), schema, executorId });
      }
    }
  }
  if (requests.length === 0) {
    const data = `The graph stopped at a breakpoint. Next: ${tasks.map(({ name }) => name).join(", ") || "the end"}.`;
    requests.push({ kind: "input", id: randomUUID(), data, schema: { type: "object", properties: {} } });
  }
  return { requests, asked };
}

/** What each interrupt returns. Undefined after a breakpoint, which asks nothing. */
export function resumeValuesOf(asked: Asked, answers: Record<string, Json>): JsonObject | undefined {
  const decide = (id: string) => (answers[id] === true ? { type: "approve" } : { type: "reject", message: REJECTED });
  const values = Object.entries(asked).map(([id, ours]) => [
    id,
    Array.isArray(ours) ? { decisions: ours.map(decide) } : answers[ours],
  ]);
  return values.length > 0 ? Object.fromEntries(values) : undefined;
}
