// Bodies that clients send. The browser imports only their types, so it does not load zod.
import { z } from "zod";

const text = z.object({ type: z.literal("text"), text: z.string() });
const file = z.object({
  type: z.literal("file"),
  mediaType: z.string().min(1),
  data: z.base64(),
  filename: z.string().optional(),
});
const userMessage = z.object({
  role: z.literal("user"),
  parts: z.array(z.discriminatedUnion("type", [text, file])).min(1),
});

/** What proxy mode asks of a bare model. */
export const ModelCall = z.object({
  model: z.string().min(1),
  instructions: z.string().optional(),
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  maxOutputTokens: z.int().min(1).optional(),
});
export type ModelCall = z.infer<typeof ModelCall>;

export const StartRun = z.object({
  entityId: z.string(),
  /** Absent for a new conversation. */
  conversationId: z.string().optional(),
  modelCall: ModelCall.optional(),
  input: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("messages"), messages: z.array(userMessage).min(1) }),
    z.object({ kind: z.literal("value"), value: z.json() }),
  ]),
});
export type StartRun = z.infer<typeof StartRun>;

export const AnswerRun = z.object({ answers: z.record(z.string(), z.json()) });
export type AnswerRun = z.infer<typeof AnswerRun>;

export const PageQuery = z.object({
  before: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

const cursor = z.number().int().min(0);

/** What a tab sends over its socket. `after` is the last event number or span cursor that it has, or 0. */
export const LiveCommand = z.discriminatedUnion("type", [
  z.object({ type: z.literal("follow"), topic: z.enum(["run", "trace"]), id: z.string(), after: cursor }),
  z.object({ type: z.literal("unfollow"), topic: z.enum(["run", "trace"]), id: z.string() }),
]);
export type LiveCommand = z.infer<typeof LiveCommand>;
