import { z } from "zod";
import type { RunInput } from "../../protocol/events.ts";
import { textMessage } from "../../protocol/message.ts";

const TextPart = z.object({ type: z.enum(["input_text", "output_text", "text"]), text: z.string() });

const InputMessage = z.object({
  type: z.literal("message").optional(),
  role: z.enum(["user", "assistant"]),
  content: z.union([z.string(), z.array(TextPart).min(1)]),
});

export const CreateResponse = z.object({
  model: z.string().optional(),
  input: z.union([z.string().min(1), z.array(InputMessage).min(1), z.record(z.string(), z.json())], {
    error: "expected text, a list of messages, or an object for a workflow",
  }),
  metadata: z.record(z.string(), z.string()).nullish(),
  stream: z.boolean().nullish(),
  conversation: z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)]).nullish(),
});
export type CreateResponse = z.infer<typeof CreateResponse>;

export function toRunInput(input: CreateResponse["input"]): RunInput {
  if (typeof input === "string") return { kind: "messages", messages: [textMessage("user", input)] };
  if (!Array.isArray(input)) return { kind: "value", value: input };
  const messages = input.map(({ role, content }) =>
    typeof content === "string"
      ? textMessage(role, content)
      : { role, parts: content.map(({ text }) => ({ type: "text" as const, text })) },
  );
  return { kind: "messages", messages };
}
