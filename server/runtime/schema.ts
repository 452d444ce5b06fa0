import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { JsonObject } from "../protocol/json.ts";
import { andThen, type MaybeAsync } from "./maybe-async.ts";

export type Schema<Input = unknown, Output = Input> = StandardSchemaV1<Input, Output>;
export type InputOf<S extends Schema> = StandardSchemaV1.InferInput<S>;
export type OutputOf<S extends Schema> = StandardSchemaV1.InferOutput<S>;

export class ValidationError extends Error {
  override name = "ValidationError";

  constructor(
    message: string,
    /** The dotted path of the first field at fault; empty for the value as a whole. */
    readonly field = "",
  ) {
    super(message);
  }
}

const pathOf = ({ path = [] }: StandardSchemaV1.Issue): string =>
  path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");

/** The parsed value. Throws a ValidationError that names `what` and each field at fault. */
export const parse = async <S extends Schema>(schema: S, value: unknown, what: string): Promise<OutputOf<S>> =>
  parseSoon(schema, value, what);

/** As `parse`, without a promise unless the schema makes one. */
export function parseSoon<S extends Schema>(schema: S, value: unknown, what: string): MaybeAsync<OutputOf<S>> {
  return andThen(schema["~standard"].validate(value), (result) => {
    if (result.issues) throw invalid(result.issues, what);
    return result.value;
  });
}

export const describeIssues = (issues: readonly StandardSchemaV1.Issue[]): string =>
  issues.map((issue) => [pathOf(issue), issue.message].filter(Boolean).join(": ")).join("; ");

export const invalid = (issues: readonly StandardSchemaV1.Issue[], what: string): ValidationError =>
  new ValidationError(`Invalid ${what}. ${describeIssues(issues)}`, pathOf(issues[0]));

/** A schema that is written out, so that the runtime needs no schema library. */
export function plainSchema<Input, Output = Input>(
  jsonSchema: JsonObject,
  validate: Schema<Input, Output>["~standard"]["validate"],
): Schema<Input, Output> {
  const props = { version: 1, vendor: "agent-devui", validate, jsonSchema: { input: () => jsonSchema } } as const;
  return { "~standard": props };
}

const converted = new WeakMap<Schema, JsonObject>();

/** What the schema accepts, as JSON Schema. Undefined when its library cannot say. */
export function jsonSchemaOf(schema: Schema): JsonObject | undefined {
  const { jsonSchema } = schema["~standard"] as Partial<StandardJSONSchemaV1.Props>;
  if (!jsonSchema) return undefined;
  if (!converted.has(schema)) {
    const { $schema, ...rest } = jsonSchema.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } });
    converted.set(schema, rest as JsonObject);
  }
  return converted.get(schema);
}

/** As `jsonSchemaOf`, for schemas that a model must be shown. */
export function requireJsonSchema(schema: Schema, owner: string): JsonObject {
  const jsonSchema = schema?.["~standard"] && jsonSchemaOf(schema);
  if (jsonSchema) return jsonSchema;
  throw new TypeError(
    `${owner} needs a schema that implements Standard JSON Schema, such as one from zod 4.2 or later.`,
  );
}

/** For values of which only the JSON Schema is known. */
export async function schemaFrom(jsonSchema: JsonObject): Promise<Schema> {
  const { fromJSONSchema } = await import("zod");
  return fromJSONSchema(jsonSchema, { defaultTarget: "draft-7" });
}
