// The metrics that are derived from spans. They are those that the runtime exports, for received traces too.
import { DEBUG_TAGS } from "../protocol/debug.ts";
import { DEVUI, PATH_SEPARATOR } from "../protocol/workflow.ts";
import type { SpanRow } from "./row.ts";

export type MeasuredKind = "model" | "tool" | "workflow" | "executor" | "delivery";
export type Figure = "duration_us" | "first_chunk_us" | "input_tokens" | "output_tokens";

export interface Measure {
  title: string;
  /** The name that it is exported under. */
  metric: string;
  kind: MeasuredKind;
  figure: Figure;
  /** Absent where only the number of spans is of interest. */
  unit?: "us" | "{token}";
}

const duration = (title: string, metric: string, kind: MeasuredKind): Measure => ({
  title,
  metric,
  kind,
  figure: "duration_us",
  unit: "us",
});

const tokens = (title: string, figure: Figure): Measure => ({
  title,
  metric: "gen_ai.client.token.usage",
  kind: "model",
  figure,
  unit: "{token}",
});

export const MEASURES = {
  model: duration("Model call duration", "gen_ai.client.operation.duration", "model"),
  tool: duration("Tool call duration", "agent_framework.function.invocation.duration", "tool"),
  input: tokens("Input tokens per call", "input_tokens"),
  output: tokens("Output tokens per call", "output_tokens"),
  firstChunk: {
    ...duration("Time to first chunk", "gen_ai.client.operation.time_to_first_chunk", "model"),
    figure: "first_chunk_us",
  },
  workflow: duration("Workflow run duration", "workflow.run.duration", "workflow"),
  executor: duration("Executor duration", "workflow.executor.duration", "executor"),
  deliveries: { ...duration("Deliveries", "workflow.edge_group.deliveries", "delivery"), unit: undefined },
} satisfies Record<string, Measure>;

export type MeasureId = keyof typeof MEASURES;

/** Which series a finished span belongs to. Undefined for one that is not measured, or whose work was not really done. */
export function seriesOf(row: SpanRow): { kind: MeasuredKind; name: string } | undefined {
  const { category, name, subject, tags = {} } = row;
  if (tags[DEBUG_TAGS.REPLAYED] || tags[DEBUG_TAGS.INJECTED] || tags["devui.cancelled"]) return undefined;
  if (category === "model") return { kind: category, name: row.model ?? "unknown" };
  if (category === "tool") return { kind: category, name: subject ?? name };
  if (category === "executor")
    return { kind: category, name: [tags[DEVUI.WORKFLOW_PATH], subject ?? name].filter(Boolean).join(PATH_SEPARATOR) };
  if (category === "workflow" && name !== "workflow.build" && name !== "workflow.session")
    return { kind: category, name: subject ?? name };
  const status = tags["edge_group.delivery_status"];
  return typeof status === "string" ? { kind: "delivery", name: status } : undefined;
}
