// Each request repeats the one before it. Files and workers get only what is new, so a recording grows with its run.
import { isSameJson } from "./json.ts";
import type { RecordedCall, RecordedMessage, RecordedModelCall, RecordedRequest } from "./recording.ts";

const INHERITED = ["model", "instructions", "settings", "tools", "outputSchema"] as const;

/** A field that is left out is as in the last request on the same path; null unsets it. */
type ShortRequest = Partial<Record<(typeof INHERITED)[number], unknown>> & {
  /** How many messages of that request and its reply come before `messages`. */
  earlier?: number;
  messages: RecordedMessage[];
};

export type Short<Call> = Call extends RecordedModelCall ? Omit<Call, "request"> & { request: ShortRequest } : Call;

const conversationAfter = (call?: RecordedModelCall): RecordedMessage[] =>
  call ? [...call.request.messages, { role: "assistant", parts: call.reply }] : [];

function shorten(request: RecordedRequest, previous?: RecordedModelCall): ShortRequest {
  const changed = INHERITED.filter((field) => !isSameJson(request[field], previous?.request[field]));
  const known = conversationAfter(previous);
  let earlier = 0;
  while (earlier < known.length && isSameJson(known[earlier], request.messages[earlier])) earlier++;
  const fields = Object.fromEntries(changed.map((field) => [field, request[field] ?? null]));
  return { ...fields, earlier: earlier || undefined, messages: request.messages.slice(earlier) };
}

function lengthen({ earlier = 0, messages, ...fields }: ShortRequest, previous?: RecordedModelCall): RecordedRequest {
  const known = conversationAfter(previous);
  if (earlier > known.length)
    throw new Error(`a request builds on ${earlier} earlier messages, and there are ${known.length}`);
  const given = Object.entries({ ...previous?.request, ...fields }).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(given), messages: [...known.slice(0, earlier), ...messages] } as RecordedRequest;
}

export function shortenCalls<Call extends RecordedCall>(calls: Call[]): Short<Call>[] {
  const latest = new Map<string, RecordedModelCall>();
  return calls.map((call) => {
    if (call.kind === "tool") return call;
    const request = shorten(call.request, latest.get(call.path));
    latest.set(call.path, call);
    return { ...call, request };
  }) as Short<Call>[];
}

/** Throws if a request builds on messages that are not there. */
export function lengthenCalls<Call extends RecordedCall>(calls: Short<Call>[]): Call[] {
  const latest = new Map<string, RecordedModelCall>();
  return (calls as Short<RecordedCall>[]).map((short) => {
    if (short.kind === "tool") return short;
    const call = { ...short, request: lengthen(short.request, latest.get(short.path)) };
    latest.set(call.path, call);
    return call;
  }) as Call[];
}
