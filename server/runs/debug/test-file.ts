// A recording as a file that people read, review and edit.
import { statSync } from "node:fs";
import { z } from "zod";
import { readText } from "../../catalog/read-text.ts";
import { CallEdit } from "../../protocol/debug-requests.ts";
import { isShallow, MAX_DEPTH } from "../../protocol/json.ts";
import type { RecordedCall, Recording } from "../../protocol/recording.ts";
import { lengthenCalls, shortenCalls } from "../../protocol/short-requests.ts";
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
const error: z.ZodType = z
  .strictObject({ type: z.string(), message: z.string(), fields: object.optional(), cause: z.lazy(() => error) })
  .optional();
const replyPart = z.discriminatedUnion("type", [
  z.strictObject({ type: z.enum(["text", "reasoning"]), content: z.string() }),
  z.strictObject({ type: z.literal("tool_call"), id: z.string(), name: z.string(), arguments: z.json() }),
  z.looseObject({ type: z.literal("blob"), content: z.string(), mime_type: z.string() }),
  z.looseObject({ type: z.literal("uri"), uri: z.url(), mime_type: z.string() }),
]);

const ShortRequest = z.strictObject({
  model: z.string().optional(),
  instructions: z.string().nullish(),
  settings: object.nullish(),
  tools: z.array(object).nullish(),
  outputSchema: object.nullish(),
  earlier: z.number().int().min(0).optional(),
  messages: z.array(message),
});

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
        edit: CallEdit.optional(),
        reply: z.array(replyPart),
        finishReason: z.string().optional(),
        error,
        isEdited: z.boolean().optional(),
      }),
      z.strictObject({
        kind: z.literal("tool"),
        path: z.string(),
        arguments: z.json(),
        edit: CallEdit.optional(),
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

export function formatTest(
  { entity, tools, mask, history, input, answers, route, ...test }: SavedTest,
  secrets: RegExp,
): string {
  // Only a provider can read its own data, and a test reaches none.
  const withoutProviderData = (call: RecordedCall): RecordedCall =>
    call.kind === "tool" ? call : { ...call, reply: call.reply.map(({ providerData, ...part }) => part) };
  const calls = shortenCalls(test.calls.map(withoutProviderData));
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
    return { ...test, calls: lengthenCalls<RecordedCall>(test.calls) };
  } catch (cause) {
    if (typeof format === "number" && format > FORMAT)
      throw new Error(`The recording was saved by a newer agent-devui (format ${format}). Upgrade to run it.`);
    throw new Error(
      `The recording is damaged: ${(cause as Error).message.replace(/\.$/, "")}. Mend it, or save the run again.`,
    );
  }
}
