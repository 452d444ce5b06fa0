import { randomUUID } from "node:crypto";
import type { SavedRequest } from "../../protocol/checkpoint.ts";
import { PATH_SEPARATOR } from "../../protocol/workflow.ts";
import { parse, type Schema, schemaFrom } from "../schema.ts";
import type { Executor } from "./executor.ts";
import type { Graph } from "./graph.ts";

const MAX_REMEMBERED = 1000;

/** Schemas given to `ctx.request`, by request. They know rules, such as refinements, that JSON Schema cannot hold. */
const remembered = new Map<string, Schema>();

export function rememberSchema(schema: Schema): string {
  const key = randomUUID();
  remembered.set(key, schema);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
  return key;
}

const executorAt = (graph: Graph | undefined, [id, ...rest]: string[]): Executor | undefined => {
  const executor = graph?.executors.get(id);
  return rest.length > 0 ? executorAt(executor?.graph, rest) : executor;
};

async function schemaOf(graph: Graph, { request, schemaKey, declaredBy }: SavedRequest): Promise<Schema> {
  const declared = declaredBy && executorAt(graph, declaredBy.split(PATH_SEPARATOR))?.answer;
  const live = declared || (schemaKey && remembered.get(schemaKey));
  return live || schemaFrom(request.kind === "input" ? request.schema : { type: "boolean" });
}

/** Throws a ValidationError that names the field at fault. */
export async function parseAnswer(graph: Graph, pending: SavedRequest, answer: unknown): Promise<unknown> {
  return parse(await schemaOf(graph, pending), answer, `answer to "${pending.request.executorId}"`);
}
