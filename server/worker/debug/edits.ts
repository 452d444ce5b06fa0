// What a person changed of a call before it was made.
import { type CallEdit, mergeEdits, REPLAY_ATTRIBUTES } from "../../protocol/debug.ts";
import type { ExecutorCall } from "../../runtime/agent/middleware.ts";
import { parse } from "../../runtime/schema.ts";
import { Telemetry } from "../../runtime/telemetry/telemetry.ts";
import { editRequest } from "./request.ts";
import { type Call, tag } from "./stand-in.ts";

/** Throws, and changes nothing, if the edit does not fit. The span of a model or tool call records it for replays. */
export async function editInput(call: Call | ExecutorCall, { result, ...edit }: CallEdit): Promise<void> {
  if ("messages" in call) editRequest(call, edit);
  else if (edit.arguments === undefined) return;
  else if ("tool" in call) call.args = await parsed(call.tool.input, edit, call.tool.name);
  else call.message = await parsed(call.schema, edit, call.executorId);

  if ("executorId" in call || Object.keys(edit).length === 0 || !new Telemetry().capturesContent) return;
  tag(call, REPLAY_ATTRIBUTES.EDIT, JSON.stringify(mergeEdits(editOn(call), edit)));
}

export function editOn({ attributes }: Call): CallEdit | undefined {
  const text = attributes?.[REPLAY_ATTRIBUTES.EDIT];
  return typeof text === "string" ? JSON.parse(text) : undefined;
}

const parsed = (schema: ExecutorCall["schema"], { arguments: value }: CallEdit, name: string) =>
  schema ? parse(schema, value, `input for "${name}"`) : value;
