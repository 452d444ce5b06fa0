import type { JsonObject } from "../../protocol/json.ts";
import type { Usage } from "../../protocol/usage.ts";
import type { SpanContent } from "../content.ts";
import type { Category } from "../row.ts";
import type { Attributes } from "../span.ts";

/** What a span is and did. A missing field is taken from the GenAI conventions, which many libraries also write. */
export interface Facts {
  category?: Category;
  subject?: string;
  model?: string;
  provider?: string;
  usage?: Usage;
  firstTokenSeconds?: number;
  finishReason?: string;
  toolCallId?: string;
}

/** What a span says. Here too a missing field is taken from the conventions. */
export type Words = Omit<SpanContent, "unreadable">;

/** Reads an attribute that holds a list of objects, as JSON text or as it is. Anything else is noted as unreadable. */
export type ReadList = (key: string) => JsonObject[] | undefined;

/** One library's way to describe agents, model calls and tools. */
export interface Dialect {
  matches(attributes: Attributes): boolean;
  facts(attributes: Attributes, name: string): Facts;
  words(attributes: Attributes, readList: ReadList): Words;
}
