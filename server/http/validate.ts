import type { FastifySchemaCompiler } from "fastify";
import type { z } from "zod";
import { Refusal } from "../protocol/failure.ts";

/** Describing every fault of a long list would take far more time and memory than the list itself. */
const FIRST_FAULT = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** Of a union's alternatives, the one that got furthest into the value is the one that the caller meant. */
function mostPrecise(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string } {
  const alternatives = issue.code === "invalid_union" ? issue.errors.map(([first]) => mostPrecise(first)) : [];
  const [inner] = alternatives.sort((a, b) => b.path.length - a.path.length);
  return inner?.path.length ? { path: [...issue.path, ...inner.path], message: inner.message } : issue;
}

/** Checks a part of a request, and names the field at fault. */
export const validatorFor: FastifySchemaCompiler<z.ZodType> =
  ({ schema, httpPart }) =>
  (data) => {
    const result = schema.safeParse(data, FIRST_FAULT);
    if (result.success) return { value: result.data };
    const { path, message } = mostPrecise(result.error.issues[0]);
    const field = path.join(".") || undefined;
    return { error: new Refusal(400, "invalid_request", `${field ?? httpPart}: ${message}`, field) };
  };
