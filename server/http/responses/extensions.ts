// The stream events that Microsoft's DevUI adds to OpenAI's. The SDK's `responses.stream()` throws on them.
import type { ApiCall, HaltStatus, HumanRequest, RunEvent } from "../../protocol/events.ts";
import { explain } from "../../protocol/failure.ts";
import { isObject, type Json, tryParse } from "../../protocol/json.ts";
import { type Span, STATUS_ERROR, toMs } from "../../trace/span.ts";
import { resultFields } from "./items.ts";
import type { Emit, Output } from "./output.ts";

/** Only a client that was written for the DevUI names its entity in the metadata. */
export const wantsExtensions = ({ metadata }: ApiCall): boolean => metadata?.entity_id !== undefined;

const STATES: Record<HaltStatus, string> = {
  completed: "IDLE",
  paused: "IDLE_WITH_PENDING_REQUESTS",
  failed: "FAILED",
  interrupted: "FAILED",
  cancelled: "CANCELLED",
};
const STATUS_CODES = ["StatusCode.UNSET", "StatusCode.OK", "StatusCode.ERROR"];
const SPAN_KINDS = ["INTERNAL", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"];

/** Formatting a date costs more than the rest of an event, and many share a millisecond. */
let stamp = { ms: 0, text: "" };
function now(): string {
  const ms = Date.now();
  if (ms !== stamp.ms) stamp = { ms, text: new Date(ms).toISOString() };
  return stamp.text;
}

export interface SpanOwner {
  response_id: string;
  entity_id: string;
}

export class Extensions {
  #isWorkflow = false;

  constructor(
    private readonly output: Output,
    private readonly emit: Emit,
    private readonly owner: SpanOwner,
    private readonly showsTraces: boolean,
  ) {}

  /** Called once the event's items are in the output. */
  add(event: RunEvent): void {
    switch (event.type) {
      case "tool_result":
        this.#send("function_result.complete", { ...resultFields(event), timestamp: now() });
        break;
      case "request":
        this.#ask(event.request);
        break;
      case "run_resumed":
        for (const [request_id, approved] of Object.entries(event.answers)) {
          if (typeof approved === "boolean") this.#send("function_approval.responded", { request_id, approved });
        }
        break;
      case "superstep_started":
      case "superstep_completed":
        if (!this.#isWorkflow) this.#inform("status", { state: "WorkflowRunState.IN_PROGRESS" });
        this.#isWorkflow = true;
        this.#workflowEvent(event.type, { iteration: event.superstep });
        break;
      case "custom":
        this.#workflowEvent(event.name, event.data, event.executorId);
        break;
      case "warning":
        this.#inform("warning", { message: event.message });
        break;
      case "run_halted":
        if (this.#isWorkflow) this.#inform("status", { state: `WorkflowRunState.${STATES[event.status]}` });
        if (event.error) this.emit({ type: "error", message: explain(event.error), code: "server_error", param: null });
        break;
    }
  }

  addSpans(spans: readonly Span[]): void {
    for (const span of spans) if (span.endNs) this.#send("trace.completed", { data: spanData(span, this.owner) });
  }

  #ask(request: HumanRequest): void {
    if (request.kind === "approval") {
      const { id, name, arguments: args } = request.call;
      const call = { id, name, arguments: tryParse(args) ?? {} };
      this.#send("function_approval.requested", { request_id: request.id, function_call: call });
      return;
    }
    const { id, executorId, data, schema } = request;
    this.#send("request_info.requested", {
      request_id: id,
      source_executor_id: executorId,
      request_type: Array.isArray(data) ? "array" : typeof data,
      request_data: isObject(data) ? data : { value: data },
      request_schema:
        schema.type === "object"
          ? schema
          : { type: "object", properties: { response: schema }, required: ["response"] },
      response_schema: schema,
      timestamp: now(),
    });
  }

  #workflowEvent(event_type: string, data: Json, executor_id: string | null = null): void {
    this.#send("workflow_event.completed", { executor_id, data: { event_type, data, executor_id, timestamp: now() } });
  }

  #inform(event_type: string, data: Json): void {
    if (!this.showsTraces) return;
    this.#send("trace.completed", { data: { trace_type: "workflow_info", event_type, data, timestamp: now() } });
  }

  #send(type: string, fields: object): void {
    const { last } = this.output;
    const item_id = last?.item.id ?? this.owner.response_id;
    // Fields that follow a spread are slow to add, and this runs for every span.
    const event = { type, sequence_number: 0, item_id, output_index: last?.index ?? 0, ...fields };
    event.type = `response.${type}`;
    this.emit(event);
  }
}

export function spanData(span: Span, { response_id, entity_id }: SpanOwner) {
  const [startMs, endMs] = [toMs(span.startNs), toMs(span.endNs ?? span.startNs)];
  return {
    type: "trace_span",
    trace_id: span.traceId,
    span_id: span.spanId,
    parent_span_id: span.parentSpanId ?? null,
    operation_name: span.name,
    kind: SPAN_KINDS[span.kind],
    start_time: startMs / 1000,
    end_time: endMs / 1000,
    duration_ms: endMs - startMs,
    attributes: span.attributes,
    status: STATUS_CODES[span.status?.code ?? 0],
    error: span.status?.code === STATUS_ERROR ? span.status.message : undefined,
    events: span.events.map(({ name, timeNs, attributes }) => ({ name, timestamp: toMs(timeNs) / 1000, attributes })),
    links: span.links.map(({ traceId, spanId, attributes }) => ({ trace_id: traceId, span_id: spanId, attributes })),
    response_id,
    entity_id,
  };
}
