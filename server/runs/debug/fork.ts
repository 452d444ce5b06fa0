// A fork is a replay of the part of a recording that came before one call.
import { type CallDetail, type CallEdit, mergeEdits, type PathEdit } from "../../protocol/debug.ts";
import { Refusal } from "../../protocol/failure.ts";
import { isObject, type JsonObject, toText } from "../../protocol/json.ts";
import { extendPath, type RecordedCall, type Recording, toolStep } from "../../protocol/recording.ts";
import { type TracedCall, withResult } from "./calls.ts";
import type { Source } from "./record.ts";

/** What a replay is served from. */
export type Script = Pick<Recording, "calls" | "answers">;

function callAt({ traced }: Source, spanId: string): TracedCall {
  const found = traced.find((entry) => entry.spanId === spanId);
  if (found) return found;
  throw new Refusal(404, "call_not_found", `The span ${spanId} is not a model or tool call of an agent in this run.`);
}

export function detailAt(source: Source, spanId: string): CallDetail {
  const { call, name } = callAt(source, spanId);
  const { kind, error } = call;
  if (kind === "tool") return { kind, name, error, arguments: call.arguments, result: call.result };
  const partsOf = (type: string) => call.reply.filter((part) => part.type === type);
  const text = partsOf("text").map(({ content }) => content);
  const toolCalls = partsOf("tool_call").map((part) => ({ name: part.name, arguments: part.arguments }));
  return { kind, name, error, request: call.request, result: text.join(""), toolCalls };
}

/** A fork starts from the call as it was made, with what had been edited at a breakpoint. */
export const onTopOfBreakpoint = (source: Source, spanId: string, edit: CallEdit): CallEdit =>
  mergeEdits(callAt(source, spanId).call.edit, edit);

const pathOfCall = (agentPath: string, { name, id }: JsonObject): string =>
  extendPath(agentPath, toolStep(toText(name), toText(id)));

export function forkScript(source: Source, spanId: string, edit: CallEdit): Script {
  const target = callAt(source, spanId);
  const { kind, path } = target.call;
  checkEdit(kind, edit);

  const calls: Script["calls"] = [];
  const requested = new Set<string>();
  for (const entry of source.traced) {
    const { call } = entry;
    // The calls of one reply belong together, whichever began first.
    const isEarlier = call.kind === "tool" ? requested.delete(call.path) : entry.startMs < target.startMs;
    // A tool that is on the way to the target has to run, for the run to get there.
    const isAround = call.kind === "tool" && path.startsWith(`${call.path}/`);
    const isInside = call.path.startsWith(`${path}/`) && entry.startMs >= target.startMs;
    if (entry === target && edit.result !== undefined) calls.push(withResult(call, edit));
    if (entry === target || !isEarlier || isAround || isInside || !entry.counts) continue;
    calls.push(call);
    if (call.kind === "model") for (const part of call.reply) requested.add(pathOfCall(call.path, part));
  }
  if (edit.arguments !== undefined) editArguments(calls, path, edit);

  const answers = source.recording.answers.filter(({ round }) => source.answeredAt[round - 1] <= target.startMs + 1);
  return { calls, answers };
}

/** A fork of a fork starts from what it shows, so it keeps the edits that had taken effect by then. */
export function editsInForce(source: Source, spanId: string, edit: CallEdit): PathEdit[] {
  const target = callAt(source, spanId);
  const hadBegun = ({ path }: PathEdit) =>
    source.traced.some(
      ({ call, isReplayed, startMs }) => call.path === path && !isReplayed && startMs <= target.startMs,
    );
  return [...source.edits.filter(hadBegun), { path: target.call.path, edit }];
}

function checkEdit(kind: RecordedCall["kind"], edit: CallEdit): void {
  const allowed = kind === "tool" ? ["arguments", "result"] : ["model", "instructions", "settings", "texts", "result"];
  const foreign = Object.keys(edit).find((field) => !allowed.includes(field));
  if (foreign) throw new Refusal(400, "invalid_edit", `A ${kind} call has no ${foreign} to edit.`, foreign);
  if (edit.arguments !== undefined && !isObject(edit.arguments))
    throw new Refusal(400, "invalid_edit", "A tool's arguments are a JSON object.", "arguments");
}

/** The reply that made the call is changed, so the new arguments are validated, approved and remembered like any. */
function editArguments(calls: Script["calls"], path: string, edit: CallEdit): void {
  const isTarget = (call: RecordedCall, part: JsonObject) =>
    part.type === "tool_call" && pathOfCall(call.path, part) === path;
  const index = calls.findLastIndex((call) => call.kind === "model" && call.reply.some((part) => isTarget(call, part)));
  const call = calls[index];
  if (call?.kind !== "model")
    throw new Refusal(
      409,
      "invalid_edit",
      "Middleware made this call, so there is no reply to edit. Edit its result.",
      "arguments",
    );
  const reply = call.reply.map((part) =>
    isTarget(call, part) ? { ...part, arguments: edit.arguments ?? null } : part,
  );
  calls[index] = { ...call, reply, isEdited: true };
}
