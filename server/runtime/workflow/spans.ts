import { type Attributes, INVALID_SPAN_CONTEXT, type Link, trace } from "@opentelemetry/api";
import type { SpanIds } from "../../protocol/checkpoint.ts";
import { toFailure } from "../../protocol/failure.ts";
import { DEVUI } from "../../protocol/workflow.ts";
import { replayIn } from "../agent/ambient.ts";
import { nowMs } from "../telemetry/clock.ts";
import { type InstrumentDefinition, secondsHistogram } from "../telemetry/instruments.ts";
import { Operation } from "../telemetry/operation.ts";
import { type SpanOptions, Telemetry, type TelemetryOptions } from "../telemetry/telemetry.ts";
import type { Envelope } from "./envelope.ts";
import type { Graph } from "./graph.ts";

type Switch =
  | "disableWorkflowBuild"
  | "disableWorkflowRun"
  | "disableExecutorProcess"
  | "disableEdgeGroupProcess"
  | "disableMessageSend";

/** Each switch turns off one kind of span. `disableWorkflowRun` also turns off `workflow.session`. */
export type WorkflowTelemetryOptions = TelemetryOptions & Partial<Record<Switch, boolean>>;

export const RUN_DURATION = secondsHistogram("workflow.run.duration", "Duration of a workflow from input to halt");
export const EXECUTOR_DURATION = secondsHistogram("workflow.executor.duration", "Duration of an executor's handler");
export const DELIVERIES: InstrumentDefinition = {
  kind: "counter",
  name: "workflow.edge_group.deliveries",
  unit: "{message}",
  description: "Messages routed through an edge group, by delivery status",
};

const NO_SPAN = trace.wrapSpanContext(INVALID_SPAN_CONTEXT);

/** Opens the spans of one build or one cycle. */
export class Spans {
  readonly telemetry: Telemetry;

  constructor(
    private readonly options: WorkflowTelemetryOptions = {},
    private readonly path?: string,
  ) {
    this.telemetry = new Telemetry(options);
  }

  /** A span that is switched off records nothing, and its children attach to its parent. */
  start(unless: Switch, name: string, options: SpanOptions & { attributes: Attributes }): Operation {
    const { telemetry } = this;
    if (this.options[unless]) return new Operation(telemetry, NO_SPAN, options.parent ?? telemetry.context, nowMs());
    if (this.path) options.attributes[DEVUI.WORKFLOW_PATH] = this.path;
    return telemetry.start(name, options);
  }
}

export const workflowAttributes = ({ id, name, description }: Graph): Attributes => ({
  "workflow.id": id,
  "workflow.name": name,
  "workflow.description": description,
});

export function idsOf({ span }: Operation): SpanIds | undefined {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return span.isRecording() ? { traceId, spanId, traceFlags } : undefined;
}

export const linksTo = (envelopes: Envelope[]): Link[] =>
  envelopes.filter(({ span }) => span).map(({ span }) => ({ context: span as SpanIds }));

/** Fails a span that also reports errors in an event of its own. */
export function failWithEvent(operation: Operation, error: unknown, event: string, prefix = "error"): void {
  operation.fail(error);
  if (!operation.errorType) return;
  operation.addEvent(event, {
    [`${prefix}.type`]: operation.errorType,
    ...(operation.capturesContent && { [`${prefix}.message`]: toFailure(error).message }),
  });
}

export function measureDuration(operation: Operation, instrument: InstrumentDefinition, attributes: Attributes): void {
  if (!operation.telemetry.takesMetrics) return;
  if (operation.errorType) attributes["error.type"] = operation.errorType;
  measure(operation, instrument, operation.elapsedSeconds, attributes);
}

/** A replay takes no real time, and its traffic is not the workflow's. */
export function measure(operation: Operation, instrument: InstrumentDefinition, value: number, attributes: Attributes) {
  const { telemetry, context } = operation;
  if (telemetry.takesMetrics && !replayIn(telemetry.context)) telemetry.measure(instrument, value, attributes, context);
}
