// The only way out for telemetry that may not carry content. User code and other frameworks put content anywhere,
// so this keeps what is known to be free of it and removes everything else.
import { framesOf } from "../protocol/failure.ts";
import { DEVUI } from "../protocol/workflow.ts";
import { errorOf } from "./row.ts";
import { type Attributes, type LogRecord, type Span, type SpanEvent, textAt } from "./span.ts";

const under = (prefix: string, names: string): string[] => names.split(" ").map((name) => `${prefix}.${name}`);

/** Names, ids and settings: what the developer wrote or a system made up, never what a user or a model said. */
const SAFE_KEYS = new Set([
  ...under("gen_ai", "operation.name provider.name system conversation.id output.type token.type"),
  ...under("gen_ai.agent", "id name description version"),
  ...under("gen_ai.request", "model stop_sequences encoding_formats"),
  ...under("gen_ai.response", "id model finish_reasons"),
  ...under("gen_ai.tool", "name type description definitions call.id"),
  ...under("workflow", "id name description definition"),
  ...under("workflow_builder", "name description"),
  ...under("executor", "id type"),
  ...under("message", "type payload_type source_id target_id destination_executor_id"),
  ...under("edge_group", "id type delivery_status"),
  ...Object.values(DEVUI).filter((key) => key !== DEVUI.MISMATCH),
  ...["session.id", "agent_framework.function.name", "error.type", "exception.type", "build.error.type"],
  ...under("ai", "operationId telemetry.functionId model.id model.provider toolCall.name toolCall.id"),
  ...under("ai.response", "id model finishReason"),
  ...under("llm", "model_name provider system request.type"),
  ...["openinference.span.kind", "agent.name", "tool.name", "traceloop.span.kind", "traceloop.entity.name"],
  ...["server.address", "url.scheme", "db.system", "db.system.name", "db.operation.name"],
  ...under("http", "request.method method route"),
  ...under("rpc", "system service method"),
]);

/** Counts, durations and switches, under these names. Any other number may be someone's data. */
const SAFE_MEASURES =
  /^(gen_ai\.(usage|request|response)\.|ai\.(usage|settings)\.|ai\.response\.(ms|avg)|llm\.(token_count|usage)\.|devui\.|agent_framework\.function\.invocation\.duration$|edge_group\.delivered$|server\.port$|http\.(response\.)?status_code$|rpc\.grpc\.status_code$)/;

/** Libraries also use an event's name as a log line. */
const SAFE_EVENTS = /^(exception|retry|(build|session|workflow)\.[a-z_]+|gen_ai\.[a-z_.]+|ai\.stream\.\w+)$/;

export function safeAttributes(attributes: Attributes): Attributes {
  const kept: Attributes = {};
  for (const key in attributes) {
    const value = attributes[key];
    const isMeasure = typeof value === "number" || typeof value === "boolean";
    if (SAFE_KEYS.has(key) || (isMeasure && SAFE_MEASURES.test(key))) kept[key] = value;
  }
  const stack = textAt(attributes, "exception.stacktrace");
  if (stack) kept["exception.stacktrace"] = safeStack(stack, attributes);
  return kept;
}

/** The error's type and its frames, and the same for each cause. */
function safeStack(stack: string, attributes: Attributes): string {
  const kept = [textAt(attributes, "exception.type") ?? "Error"];
  let isAfterFrame = false;
  for (const line of stack.replace(textAt(attributes, "exception.message") ?? "", "").split("\n")) {
    const cause = isAfterFrame && /^Caused by: [\w$.]+(?=:|$)/.exec(line)?.[0];
    // A line of a message may start with "at" too, but it names no file.
    isAfterFrame = framesOf(line).length > 0 && /[\\/]|node:|<anonymous>|\((native|index \d+)\)$/.test(line);
    if (cause || isAfterFrame) kept.push(cause || line);
  }
  return kept.join("\n");
}

function safeEvent({ name, timeNs, attributes }: SpanEvent): SpanEvent {
  return { name: SAFE_EVENTS.test(name) ? name : "event", timeNs, attributes: safeAttributes(attributes) };
}

export function spanWithoutContent(span: Span): Span {
  const { traceId, spanId, parentSpanId, name, kind, startNs, endNs, status, origin } = span;
  const attributes = safeAttributes(span.attributes);
  const removed = Object.keys(span.attributes).length - Object.keys(attributes).length;
  return {
    traceId,
    spanId,
    parentSpanId,
    name,
    kind,
    startNs,
    endNs,
    status: status && { code: status.code, message: errorOf(span) },
    attributes,
    droppedAttributesCount: (span.droppedAttributesCount ?? 0) + removed,
    events: span.events.map(safeEvent),
    links: span.links.map((link) => ({
      traceId: link.traceId,
      spanId: link.spanId,
      attributes: link.attributes && safeAttributes(link.attributes),
    })),
    origin,
  };
}

/** Only a record that the runtime wrote in its own words goes out. */
export function logWithoutContent(log: LogRecord): LogRecord | undefined {
  const { traceId, spanId, timeNs, severity, safeBody, origin } = log;
  if (safeBody === undefined) return undefined;
  return { traceId, spanId, timeNs, severity, body: safeBody, attributes: safeAttributes(log.attributes), origin };
}
