// Traceloop's OpenLLMetry. Its models, tokens and messages are those of the older GenAI conventions.
import type { Category } from "../row.ts";
import { textAt } from "../span.ts";
import type { Dialect } from "./dialect.ts";
import { toToolDefinitions } from "./messages.ts";
import { indexed, jsonOf } from "./values.ts";

const CATEGORIES = new Map<string | undefined, Category>([
  ["agent", "agent"],
  ["workflow", "workflow"],
  ["task", "executor"],
  ["tool", "tool"],
]);

export const openLlmetry: Dialect = {
  matches: (attributes) => "traceloop.span.kind" in attributes || "llm.request.type" in attributes,

  facts: (attributes) =>
    "llm.request.type" in attributes
      ? { category: "model", finishReason: textAt(attributes, "gen_ai.completion.0.finish_reason") }
      : {
          category: CATEGORIES.get(textAt(attributes, "traceloop.span.kind")),
          subject: textAt(attributes, "traceloop.entity.name"),
        },

  words: (attributes) => ({
    toolDefinitions: toToolDefinitions(indexed(attributes, "llm.request.functions")),
    input: jsonOf(attributes["traceloop.entity.input"]),
    output: jsonOf(attributes["traceloop.entity.output"]),
  }),
};
