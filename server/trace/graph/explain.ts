import { DEVUI } from "../../protocol/workflow.ts";
import type { SpanRow } from "../row.ts";
import { textAt } from "../span.ts";
import { type Delivery, listAt } from "./activity.ts";
import type { GraphEdge } from "./shape.ts";
import { awaitedBy, type GraphState, outcomeAt } from "./state.ts";

export interface Explanation {
  /** Why the message went or did not, in a sentence or two. */
  summary: string;
  /** The conditions that were called, in order. A result is `true`, `false` or `threw {error type}`. */
  conditions: { name: string; target: string; result: string }[];
  /** On a type mismatch, as far as the spans say. */
  types?: { expected?: string; actual?: string };
}

const MAX_NAMES = 6;
const conjunction = new Intl.ListFormat("en");

export function listNames(names: Iterable<string>): string {
  const all = [...names];
  const shown = all.slice(0, MAX_NAMES).map((name) => `“${name}”`);
  return conjunction.format(all.length > MAX_NAMES ? [...shown, `${all.length - MAX_NAMES} more`] : shown);
}

/** `send` is the message's own span, where the trace has it. */
export function explainDelivery(edge: GraphEdge, delivery: Delivery, state: GraphState, send?: SpanRow): Explanation {
  const { row, reason } = delivery;
  const refusal = listAt(row, DEVUI.REFUSED_BY)?.indexOf(edge.to.executor.id) ?? -1;
  const types = {
    expected: listAt(row, DEVUI.EXPECTED_TYPES)?.[refusal] ?? edge.to.executor.input_type,
    actual: textAt(row.tags ?? {}, DEVUI.ACTUAL_TYPE) ?? textAt(send?.tags ?? {}, "message.type"),
  };
  const conditions = conditionsOf(edge, delivery);
  return {
    summary: summaryOf(edge, delivery, state, conditions),
    conditions,
    types: reason === "type" ? types : undefined,
  };
}

function conditionsOf({ condition, to, group }: GraphEdge, { row, outcome, reason }: Delivery) {
  const [targets, results] = [listAt(row, DEVUI.CONDITION_TARGETS), listAt(row, DEVUI.CONDITION_RESULTS)];
  const recorded = listAt(row, DEVUI.CONDITIONS);
  if (recorded) return recorded.map((name, i) => ({ name, target: targets?.[i] ?? "", result: results?.[i] ?? "" }));
  // Other frameworks record no results, but an edge's status implies that of its own condition.
  const threw = outcome === "failed" && group.type === "SingleEdgeGroup" && `threw ${row.error ?? "an error"}`;
  const result = threw || (outcome === "delivered" && "true") || (reason === "condition" && "false");
  return condition && result ? [{ name: condition, target: to.executor.id, result }] : [];
}

function summaryOf(edge: GraphEdge, delivery: Delivery, state: GraphState, conditions: Explanation["conditions"]) {
  const { group, condition } = edge;
  const target = listNames([edge.to.executor.id]);
  switch (outcomeAt(delivery, state.step)) {
    case "delivered":
      return whyDelivered(edge, delivery, target);
    case "buffered":
      return `The fan-in holds it. ${target} runs once ${listNames(awaitedBy(group, state) ?? [])} ${
        awaitedBy(group, state)?.length === 1 ? "has" : "have"
      } sent too.`;
    case "failed": {
      const culprit = group.selector ? "The selector" : condition ? "The condition" : "Routing";
      return `${culprit} threw ${delivery.row.error ?? "an error"}, which failed the run.`;
    }
    case "dropped":
      return whyDropped(edge, delivery, target, conditions);
  }
}

function whyDelivered({ group, condition, isDefault }: GraphEdge, { releasedBy, row, step }: Delivery, target: string) {
  if (releasedBy)
    return `It waited at the fan-in${step < releasedBy.step ? ` from superstep ${step}` : ""} until every source had sent.`;
  if (group.type === "FanInEdgeGroup") return `It completed the fan-in, so ${target} got all the messages as one list.`;
  if (isDefault) return "No case was true, so the switch took its default.";
  if (group.type === "SwitchCaseEdgeGroup") return "This was the first case that was true.";
  if (group.selector) return `The selector chose ${target}.`;
  if (condition) return "The condition was true.";
  if (group.type === "FanOutEdgeGroup" && row.tags?.["message.target_id"]) return `It was addressed to ${target}.`;
  return `The edge has no condition, and ${target} takes this type.`;
}

function whyDropped(edge: GraphEdge, delivery: Delivery, target: string, conditions: Explanation["conditions"]) {
  const { group, to, isDefault } = edge;
  const { row, reason, takers } = delivery;
  const selected = listAt(row, DEVUI.SELECTED);
  const chosen = listNames(selected ?? takers ?? []);
  const isSwitch = group.type === "SwitchCaseEdgeGroup";
  switch (reason) {
    case "target": {
      const addressee = textAt(row.tags ?? {}, "message.target_id");
      const isOther = addressee !== undefined && addressee !== to.executor.id;
      return `It was addressed to ${isOther ? listNames([addressee]) : "another executor"}, not to ${target}.`;
    }
    case "type":
      return takers && !listAt(row, DEVUI.REFUSED_BY) && (isSwitch || group.selector)
        ? "No target was chosen that takes a message of this type."
        : `${target} does not take a message of this type.`;
    case "condition":
      return "The condition was false.";
    case "unselected": {
      if (!isSwitch) return `The selector chose ${chosen || (selected ? "no target" : "other targets")}.`;
      const own = conditions.find((condition) => condition.target === to.executor.id);
      const choice = `switch chose ${chosen || "another target"}`;
      if (own) return `This case ${own.result === "false" ? "was false" : own.result}, and the ${choice}.`;
      if (isDefault) return `A case was true, so the ${choice} and not its default.`;
      return selected ? `The ${choice} first, so this case was never tested.` : `The ${choice}.`;
    }
    default:
      return `No span shows ${target} taking it: it was not chosen, does not take this type, or has not finished.`;
  }
}
