// What clients send to /v1. Fields that are not named here are accepted and ignored.
import { z } from "zod";
import type { Json } from "../../protocol/json.ts";

const MAX_METADATA_CHARS = 16_384;

/** A parsed body is JSON already. */
const fields = z.record(z.string(), z.unknown() as z.ZodType<Json>);
const optionalText = z.string().nullish();

export const Metadata = fields.refine(
  (metadata) => JSON.stringify(metadata).length <= MAX_METADATA_CHARS,
  `expected at most ${MAX_METADATA_CHARS} characters of JSON`,
);

const Approval = z.object({
  type: z.literal("function_approval_response"),
  request_id: z.string(),
  approved: z.boolean(),
});
const Answers = z.object({ type: z.literal("workflow_hil_response"), responses: fields });

const Text = z.object({ type: z.enum(["input_text", "output_text", "text"]).optional(), text: z.string() });

export const InputPart = z.discriminatedUnion("type", [
  Text,
  z.object({ type: z.literal("input_image"), image_url: z.string() }),
  z.object({ type: z.literal("input_file"), filename: optionalText, file_data: optionalText, file_url: optionalText }),
  Approval,
  Answers,
]);
export type InputPart = z.infer<typeof InputPart>;

export const InputItem = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message").optional(),
    role: z.enum(["user", "assistant", "system", "developer"]).default("user"),
    content: z.union([z.string(), z.array(InputPart)], "expected text or a list of parts"),
  }),
  z.object({ type: z.literal("function_call"), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({
    type: z.literal("function_call_output"),
    call_id: z.string(),
    output: z.union([z.string(), z.array(Text)], "expected text"),
  }),
  z.object({ type: z.literal("mcp_approval_response"), approval_request_id: z.string(), approve: z.boolean() }),
  Approval,
  Answers,
  // A client that keeps its own history sends our output back. These mean nothing to a model.
  z.object({
    type: z.enum([
      "reasoning",
      "executor_action",
      "mcp_approval_request",
      "request_info",
      "output_image",
      "output_file",
    ]),
  }),
]);
export type InputItem = z.infer<typeof InputItem>;

const ItemReference = z.object({ type: z.literal("item_reference"), id: z.string() });
export type ItemReference = z.infer<typeof ItemReference>;
const InputItems = z.array(z.discriminatedUnion("type", [...InputItem.options, ItemReference]));

export const CreateResponse = z.object({
  model: optionalText.describe("The entity's id, for a pure OpenAI stream"),
  input: z
    .union([z.string(), InputItems, fields], "expected text, a list of items, or an object for a workflow")
    .optional(),
  metadata: Metadata.nullish().describe("With entity_id, the stream also has the DevUI's extension events"),
  stream: z.boolean().nullish(),
  background: z.boolean().nullish(),
  store: z.boolean().nullish().describe("With false, the run and its trace are deleted once the Response is sent"),
  conversation: z.union([z.string(), z.object({ id: z.string() })], "expected an id or { id }").nullish(),
  previous_response_id: optionalText,
  checkpoint_id: optionalText,
  extra_body: z.object({ checkpoint_id: optionalText }).nullish(),
  instructions: optionalText.describe("Proxy mode only"),
  temperature: z.number().min(0).max(2).nullish().describe("Proxy mode only"),
  top_p: z.number().min(0).max(1).nullish().describe("Proxy mode only"),
  max_output_tokens: z.int().min(1).nullish().describe("Proxy mode only"),
});
export type CreateResponse = z.infer<typeof CreateResponse>;
