// A recording as a file that people read, review and edit.
import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { readText } from "../../catalog/read-text.ts";
import { isShallow, type JsonObject, MAX_DEPTH } from "../../protocol/json.ts";
import type { RecordedMessage, RecordedModelCall, RecordedRequest, Recording } from "../../protocol/recording.ts";
import { Mask } from "../../trace/changes.ts";
import { REDACTED } from "./secrets.ts";

export const TEST_SUFFIX = ".recording.json";
const FORMAT = 1;
const MAX_BYTES = 64 * 1024 * 1024;

export interface SavedTest extends Recording {
  entity: string;
  tools: "real" | "recorded";
  mask: string[];
}

const object = z.record(z.string(), z.json());
const message = z.looseObject({ role: z.string(), parts: z.array(z.looseObject({ type: z.string() })) });
const error = z.strictObject({ type: z.string(), message: z.string() }).optional();
const replyPart = z.discriminatedUnion("type", [
  z.strictObject({ type: z.enum(["text", "reasoning"]), content: z.string() }),
  z.strictObject({ type: z.literal("tool_call"), id: z.string(), name: z.string(), arguments: z.json() }),
  z.looseObject({ type: z.literal("blob"), content: z.string(), mime_type: z.string() }),
  z.looseObject({ type: z.literal("uri"), uri: z.url(), mime_type: z.string() }),
]);

/** A field that is left out is as in the last request on the same path; null unsets it. */
const ShortRequest = z.strictObject({
  model: z.string().optional(),
  instructions: z.string().nullish(),
  settings: object.nullish(),
  tools: z.array(object).nullish(),
  outputSchema: object.nullish(),
  /** How many messages of that request and its reply come before `messages`. */
  earlier: z.number().int().min(0).optional(),
  messages: z.array(message),
});
type ShortRequest = Partial<Record<(typeof INHERITED)[number], unknown>> & {
  earlier?: number;
  messages: RecordedMessage[];
};

const INHERITED = ["model", "instructions", "settings", "tools", "outputSchema"] as const;

const TestFile = z.strictObject({
  devuiRecording: z.literal(FORMAT),
  entity: z.string().min(1),
  tools: z.enum(["real", "recorded"]).default("recorded"),
  mask: z.array(z.string()).default([]),
  history: z.array(message).default([]),
  input: z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("messages"), messages: z.array(message) }),
    z.strictObject({ kind: z.literal("value"), value: z.json() }),
  ]),
  calls: z.array(
    z.discriminatedUnion("kind", [
      z.strictObject({
        kind: z.literal("model"),
        path: z.string(),
        request: ShortRequest,
        reply: z.array(replyPart),
        finishReason: z.string().optional(),
        error,
        isEdited: z.boolean().optional(),
      }),
      z.strictObject({
        kind: z.literal("tool"),
        path: z.string(),
        arguments: z.json(),
        result: z.json().optional(),
        error,
        isEdited: z.boolean().optional(),
      }),
    ]),
  ),
  answers: z
    .array(
      z.strictObject({
        round: z.number().int(),
        kind: z.enum(["approval", "input"]),
        executorId: z.string().optional(),
        question: z.json(),
        answer: z.json(),
      }),
    )
    .default([]),
  route: z.array(z.array(z.string())).default([]),
  status: z.enum(["completed", "failed", "paused"]),
  error,
  output: z.array(z.json()),
});

const conversationAfter = (call?: RecordedModelCall): RecordedMessage[] =>
  call ? [...call.request.messages, { role: "assistant", parts: call.reply }] : [];

function shorten(request: RecordedRequest, previous?: RecordedModelCall): ShortRequest {
  const changed = INHERITED.filter((field) => !isDeepStrictEqual(request[field], previous?.request[field]));
  const known = conversationAfter(previous);
  let earlier = 0;
  while (earlier < known.length && isDeepStrictEqual(known[earlier], request.messages[earlier])) earlier++;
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

export function formatTest(
  { entity, tools, mask, history, input, answers, route, ...test }: SavedTest,
  secrets: RegExp,
): string {
  const latest = new Map<string, RecordedModelCall>();
  const calls = test.calls.map((given) => {
    if (given.kind === "tool") return given;
    // Only a provider can read this, and a test reaches none.
    const call = { ...given, reply: given.reply.map(({ providerData, ...part }): JsonObject => part) };
    const request = shorten(call.request, latest.get(call.path));
    latest.set(call.path, call);
    return { ...call, request };
  });
  const unlessEmpty = (list: unknown[]) => (list.length > 0 ? list : undefined);
  const file = {
    ...{ devuiRecording: FORMAT, entity, tools, mask, history: unlessEmpty(history), input, calls },
    ...{
      answers: unlessEmpty(answers),
      route: unlessEmpty(route),
      status: test.status,
      error: test.error,
      output: test.output,
    },
  };
  return `${JSON.stringify(file, (_key, value) => (typeof value === "string" ? value.replace(secrets, REDACTED) : value), 2)}\n`;
}

/** Throws an error that names the cause. */
export function readTest(file: string): SavedTest {
  if (statSync(file).size > MAX_BYTES)
    throw new Error(`The recording is over ${MAX_BYTES / 2 ** 20} MiB. Record a shorter run.`);
  const text = readText(file);
  let format: unknown;
  try {
    const json = JSON.parse(text);
    format = json?.devuiRecording;
    if (!isShallow(json)) throw new Error(`it nests deeper than ${MAX_DEPTH} levels`);
    const { data, error } = TestFile.safeParse(json);
    if (error) throw new Error(`${error.issues[0].path.join(".") || "the file"}: ${error.issues[0].message}`);
    new Mask(data.mask);
    const { devuiRecording, ...test } = data as unknown as SavedTest & { devuiRecording: number };
    const latest = new Map<string, RecordedModelCall>();
    for (const call of test.calls) {
      if (call.kind === "tool") continue;
      call.request = lengthen(call.request, latest.get(call.path));
      latest.set(call.path, call);
    }
    return test;
  } catch (cause) {
    if (typeof format === "number" && format > FORMAT)
      throw new Error(`The recording was saved by a newer agent-devui (format ${format}). Upgrade to run it.`);
    throw new Error(
      `The recording is damaged: ${(cause as Error).message.replace(/\.$/, "")}. Mend it, or save the run again.`,
    );
  }
}
