import { DEBUG_TAGS } from "../protocol/debug.ts";
import { isKnown, type Usage } from "../protocol/usage.ts";
import { DEVUI } from "../protocol/workflow.ts";
import { genAiFacts } from "./dialects/gen-ai.ts";
import { dialectOf, finishReasonOf, overlay } from "./dialects/index.ts";
import { normaliseWorkflowTags } from "./dialects/workflow-tags.ts";
import { inputHashOf } from "./input-hash.ts";
import { type Attributes, type Span, type SpanLink, STATUS_ERROR, textAt, toMs } from "./span.ts";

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
const TAGS = new Set([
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
]);

export function errorOf({ status, attributes, events }: Span): string | undefined {
  if (status?.code !== STATUS_ERROR) return undefined;
  const exception = events.find((event) => event.name === "exception");
  return textAt(attributes, "error.type") ?? textAt(exception?.attributes ?? {}, "exception.type") ?? "Error";
}

function tagsOf(attributes: Attributes): Attributes | undefined {
  let tags: Attributes | undefined;
  for (const key in attributes) {
    if (!TAGS.has(key)) continue;
    tags ??= {};
    tags[key] = attributes[key];
  }
  if (tags) normaliseWorkflowTags(tags);
  return tags;
}

export function toRow(span: Span): SpanRow {
  const { attributes, name } = span;
  const conventional = genAiFacts(attributes, name);
  const own = dialectOf(attributes)?.facts(attributes, name);
  const facts = overlay(conventional, own);
  const usage = overlay(conventional.usage ?? {}, own?.usage);
  const startMs = toMs(span.startNs);
  return {
    id: span.spanId,
    parentId: span.parentSpanId,
    name,
    category: facts.category,
    startMs,
    // A clock may have been set back.
    endMs: span.endNs === undefined ? undefined : Math.max(startMs, toMs(span.endNs)),
    error: errorOf(span),
    subject: facts.subject,
    model: facts.model,
    provider: facts.provider,
    usage: isKnown(usage) ? usage : undefined,
    firstTokenMs: facts.firstTokenSeconds === undefined ? undefined : startMs + facts.firstTokenSeconds * 1000,
    finishReason: finishReasonOf(facts.finishReason),
    toolCallId: facts.toolCallId,
    inputHash: facts.category === "tool" ? inputHashOf(span) : undefined,
    links: span.links.length ? span.links.map(({ traceId, spanId }) => ({ traceId, spanId })) : undefined,
    events: span.events.length ? span.events.map(({ name, timeNs }) => ({ name, atMs: toMs(timeNs) })) : undefined,
    tags: tagsOf(attributes),
  };
}
