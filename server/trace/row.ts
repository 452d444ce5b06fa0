import { DEBUG_TAGS } from "../protocol/debug.ts";
import { isKnown, type Usage } from "../protocol/usage.ts";
import { DEVUI } from "../protocol/workflow.ts";
import { inputHashOf } from "./input-hash.ts";
import { type Attributes, numberAt, type Span, type SpanLink, STATUS_ERROR, textAt, toMs } from "./span.ts";

export type Category = "agent" | "model" | "tool" | "workflow" | "executor" | "routing" | "other";

/**
 * A span as timelines, graphs and totals see it: one meaning whatever the dialect, and no content.
 * Times are Unix milliseconds.
 */
export interface SpanRow {
  id: string;
  parentId?: string;
  name: string;
  category: Category;
  startMs: number;
  /** Absent while the span is open. */
  endMs?: number;
  /** The error's type, on a failed span. */
  error?: string;
  /** The agent's, tool's or workflow's name, or the executor's id. */
  subject?: string;
  model?: string;
  provider?: string;
  /** As the span reports it. Agents repeat the usage of their model calls, so sum with `totalUsage`. */
  usage?: Usage;
  firstTokenMs?: number;
  finishReason?: string;
  toolCallId?: string;
  /** On tool calls: equal for equal arguments. */
  inputHash?: number;
  links?: Pick<SpanLink, "traceId" | "spanId">[];
  events?: { name: string; atMs: number }[];
  /** The attributes in `TAGS`, under our names. */
  tags?: Attributes;
}

/** Small attributes that views need without opening the span. */
const TAGS = [
  "workflow.id",
  "executor.type",
  "message.type",
  "message.source_id",
  "message.target_id",
  "edge_group.type",
  "edge_group.id",
  "edge_group.delivery_status",
  "devui.limit",
  "devui.cancelled",
  ...Object.values(DEBUG_TAGS),
  ...Object.values(DEVUI).filter((key) => key !== DEVUI.MISMATCH),
];

const OPERATIONS = new Map<string | undefined, Category>([
  ["invoke_agent", "agent"],
  ["chat", "model"],
  ["execute_tool", "tool"],
]);

function categoryOf({ name, attributes }: Span): Category {
  const operation = OPERATIONS.get(textAt(attributes, "gen_ai.operation.name"));
  if (operation) return operation;
  if ("executor.id" in attributes) return "executor";
  if ("edge_group.type" in attributes || name === "message.send") return "routing";
  return name.startsWith("workflow.") ? "workflow" : "other";
}

function usageOf(attributes: Attributes): Usage | undefined {
  const usage = {
    inputTokens: numberAt(attributes, "gen_ai.usage.input_tokens"),
    outputTokens: numberAt(attributes, "gen_ai.usage.output_tokens"),
    cacheReadTokens: numberAt(attributes, "gen_ai.usage.cache_read.input_tokens"),
    cacheWriteTokens: numberAt(attributes, "gen_ai.usage.cache_creation.input_tokens"),
    reasoningTokens: numberAt(attributes, "gen_ai.usage.reasoning.output_tokens"),
  };
  return isKnown(usage) ? usage : undefined;
}

export function errorOf({ status, attributes, events }: Span): string | undefined {
  if (status?.code !== STATUS_ERROR) return undefined;
  const exception = events.find((event) => event.name === "exception");
  return textAt(attributes, "error.type") ?? textAt(exception?.attributes ?? {}, "exception.type") ?? "Error";
}

export function toRow(span: Span): SpanRow {
  const { attributes } = span;
  const text = (key: string) => textAt(attributes, key);
  const startMs = toMs(span.startNs);
  const firstChunkSeconds = numberAt(attributes, "gen_ai.response.time_to_first_chunk");
  const finishReasons = attributes["gen_ai.response.finish_reasons"];
  const tags = TAGS.filter((key) => key in attributes).map((key) => [key, attributes[key]]);
  return {
    id: span.spanId,
    parentId: span.parentSpanId,
    name: span.name,
    category: categoryOf(span),
    startMs,
    endMs: span.endNs === undefined ? undefined : toMs(span.endNs),
    error: errorOf(span),
    subject: text("gen_ai.tool.name") ?? text("gen_ai.agent.name") ?? text("executor.id") ?? text("workflow.name"),
    model: text("gen_ai.response.model") ?? text("gen_ai.request.model"),
    provider: text("gen_ai.provider.name"),
    usage: usageOf(attributes),
    firstTokenMs: firstChunkSeconds === undefined ? undefined : startMs + firstChunkSeconds * 1000,
    finishReason: Array.isArray(finishReasons) ? String(finishReasons.at(-1)) : undefined,
    toolCallId: text("gen_ai.tool.call.id"),
    inputHash: categoryOf(span) === "tool" ? inputHashOf(span) : undefined,
    links: span.links.length ? span.links.map(({ traceId, spanId }) => ({ traceId, spanId })) : undefined,
    events: span.events.length ? span.events.map(({ name, timeNs }) => ({ name, atMs: toMs(timeNs) })) : undefined,
    tags: tags.length ? Object.fromEntries(tags) : undefined,
  };
}
