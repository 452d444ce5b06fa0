// What the /v1 routes send. Routes use only the types; the schemas load with the OpenAPI document.
import { z } from "zod";

const fields = z.record(z.string(), z.unknown());
const seconds = z.int().describe("Unix seconds");
const names = z.array(z.string());

const Item = z.looseObject({
  id: z.string(),
  type: z.enum([
    "message",
    "reasoning",
    "function_call",
    "function_call_output",
    "mcp_approval_request",
    "request_info",
    "executor_action",
    "output_image",
    "output_file",
    "checkpoint",
  ]),
  status: z.enum(["in_progress", "completed", "incomplete", "failed", "cancelled"]),
});
export type Item = z.infer<typeof Item>;

const Response = z.object({
  id: z.string(),
  object: z.literal("response"),
  created_at: seconds,
  status: z.enum(["in_progress", "completed", "incomplete", "failed", "cancelled"]),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  incomplete_details: z.object({ reason: z.string(), difference: z.unknown().optional() }).nullable(),
  model: z.string(),
  output: z.array(Item),
  usage: z
    .object({
      input_tokens: z.int(),
      output_tokens: z.int(),
      total_tokens: z.int(),
      input_tokens_details: z.object({ cached_tokens: z.int() }),
      output_tokens_details: z.object({ reasoning_tokens: z.int() }),
    })
    .nullable()
    .describe("Null when no model reported any"),
  conversation: z.object({ id: z.string() }).nullable(),
  previous_response_id: z.string().nullable(),
  background: z.boolean(),
  store: z.boolean().describe("Whether it is kept"),
  metadata: fields.describe("The request's, and trace_id with tracing on"),
  instructions: z.null(),
  temperature: z.null(),
  top_p: z.null(),
  parallel_tool_calls: z.boolean(),
  tool_choice: z.literal("none"),
  tools: z.array(fields),
});
export type Response = z.infer<typeof Response>;

const Conversation = z.object({
  id: z.string(),
  object: z.literal("conversation"),
  created_at: seconds,
  metadata: fields,
});
export type Conversation = z.infer<typeof Conversation>;

const Entity = z.object({
  id: z.string(),
  type: z.enum(["agent", "workflow", "unknown"]),
  name: z.string(),
  description: z.string().nullable(),
  framework: z.string(),
  source: z.enum(["directory", "in_memory"]).nullable(),
  tools: names,
  metadata: fields,
  required_env_vars: z.null(),
  deployment_supported: z.boolean(),
  deployment_reason: z.string(),
  instructions: z.string().nullable(),
  model: z.string().nullable(),
  chat_client_type: z.string().nullable(),
  context_provider: z.null(),
  middleware: names.nullable(),
  executors: names.nullable(),
  start_executor_id: z.string().nullable(),
  input_schema: fields.nullable(),
  input_type_name: z.string().nullable(),
  workflow_dump: fields.nullable(),
});
export type Entity = z.infer<typeof Entity>;

const Model = z.object({ id: z.string(), object: z.literal("model"), created: seconds, owned_by: z.string() });
export type Model = z.infer<typeof Model>;

const listOf = (item: z.ZodType) =>
  z.object({
    object: z.literal("list"),
    data: z.array(item),
    first_id: z.string().nullable(),
    last_id: z.string().nullable(),
    has_more: z.boolean(),
  });

export const SHAPES = {
  Response,
  Item,
  ItemList: listOf(Item),
  Conversation,
  ConversationList: listOf(Conversation),
  Entity,
  EntityList: z.object({ entities: z.array(Entity) }),
  Model,
  ModelList: listOf(Model),
  Deleted: z.object({ id: z.string(), object: z.string(), deleted: z.literal(true) }),
  Error: z.object({
    error: z.object({ message: z.string(), type: z.string(), code: z.string(), param: z.string().nullable() }),
  }),
};
export type ShapeName = keyof typeof SHAPES;
