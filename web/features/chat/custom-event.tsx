import { use } from "react";
import { isObject, type Json, type JsonObject, toText } from "../../../server/protocol/json.ts";
import { JsonView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { ReadableValue } from "../../ui/readable-value.tsx";
import { TurnContext } from "./turn-context.ts";

const answerIn = (finding?: Json) => (isObject(finding) ? finding.answer : undefined);

function describeLedger({ is_request_satisfied, is_in_loop, is_progress_being_made, next_speaker }: JsonObject) {
  if (answerIn(is_request_satisfied)) return "The task is done";
  if (answerIn(is_in_loop) || !answerIn(is_progress_being_made)) return "The team is not getting on";
  return `Next: ${toText(answerIn(next_speaker))}`;
}

/** The orchestrations' events, in words. */
function describe(name: Json, data: JsonObject): string | undefined {
  if (name === "handoff_sent") return `Handed off to ${toText(data.target)}`;
  if (name === "group_chat") return `Round ${Number(data.round_index) + 1}: ${toText(data.participant_name)}`;
  if (name !== "magentic_orchestrator") return undefined;
  if (isObject(data.ledger)) return describeLedger(data.ledger);
  return data.type === "replanned" ? "New plan" : "Plan";
}

/** A custom event, or one that this version does not know. */
export function CustomEvent({ event }: { event: Json }) {
  if (!use(TurnContext).isDeveloper) return null;
  const { type, name, data } = isObject(event) ? event : ({} as JsonObject);
  const words = type === "custom" && isObject(data) ? describe(name, data) : undefined;
  return (
    <Disclosure summary={words ?? `Event ${toText(type === "custom" ? name : type)}`}>
      {words ? <ReadableValue value={data} /> : <JsonView value={event} />}
    </Disclosure>
  );
}
