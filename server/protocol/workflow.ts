// What a workflow's spans say about it. A graph is drawn from these alone.

export type EdgeGroupType =
  "SingleEdgeGroup" | "FanOutEdgeGroup" | "SwitchCaseEdgeGroup" | "FanInEdgeGroup" | "InternalEdgeGroup";

export type DeliveryStatus =
  | "delivered"
  | "buffered"
  | "dropped target mismatch"
  | "dropped type mismatch"
  | "dropped condition false"
  | "exception";

/** The value of `workflow.definition`. `input_type` and an executor's `description` are ours alone. */
export type WorkflowDefinition = {
  id: string;
  name: string;
  description?: string;
  start_executor_id: string;
  max_iterations: number;
  executors: Record<string, ExecutorDefinition>;
  /** Each executor also has an `InternalEdgeGroup`, for input and answers. Views hide those. */
  edge_groups: EdgeGroupDefinition[];
  output_executors: string[] | null;
  intermediate_executors: string[] | null;
};

export type ExecutorDefinition = {
  id: string;
  /** Ours are `FunctionExecutor`, `AgentExecutor` and `WorkflowExecutor`. */
  type: string;
  description?: string;
  input_type?: string;
  workflow?: WorkflowDefinition;
};

/** A function without a name is called by the start of its source. */
export type EdgeGroupDefinition = {
  /** `{type}/{uuid}`. Ours stay the same across restarts, but two uses of one sub-workflow share them. */
  id: string;
  type: EdgeGroupType;
  edges: { source_id: string; target_id: string; condition_name?: string }[];
  selection_func_name?: string;
  cases?: { type: "Case" | "Default"; target_id: string; condition_name?: string }[];
};

/** The source of input and answers is this prefix and the executor's id. */
export const INTERNAL_SOURCE = "internal:";

/** Events name an executor inside a sub-workflow by its path, such as `review/lint`. Spans have `WORKFLOW_PATH`. */
export const PATH_SEPARATOR = "/";

/** Whether a path is an executor's own, or lies in its sub-workflow. */
export const isWithin = (path = "", holder = ""): boolean =>
  path === holder || path.startsWith(holder + PATH_SEPARATOR);

/** What our spans add to the conventions. */
export const DEVUI = {
  /** Executor, edge and send spans (int). A sub-workflow counts its own, from 1. */
  SUPERSTEP: "devui.superstep",
  /** Every span of a sub-workflow: the path of the executor that holds it. */
  WORKFLOW_PATH: "devui.workflow_path",
  /** Edge spans (string[]): the targets that took the message. */
  DELIVERED_TO: "devui.delivered_to",
  /** Edge spans (string[]): what a selector or a switch chose. */
  SELECTED: "devui.selected",
  /** Edge spans: three string[] of one length, with an entry for each condition that was called, in order. */
  CONDITIONS: "devui.conditions",
  CONDITION_TARGETS: "devui.condition_targets",
  /** `true`, `false` or `threw {error type}`. */
  CONDITION_RESULTS: "devui.condition_results",
  /** Edge spans: two string[] of one length, the targets whose schema refused the message and what each takes. */
  REFUSED_BY: "devui.refused_by",
  EXPECTED_TYPES: "devui.expected_types",
  ACTUAL_TYPE: "devui.actual_type",
  /** Edge spans, sensitive: what the schemas said, one target a line. */
  MISMATCH: "devui.mismatch",
  /** Buffered fan-in spans: the first 32 sources that have not sent (string[]), and how many there are (int). */
  AWAITED_SOURCES: "devui.awaited_sources",
  AWAITED_COUNT: "devui.awaited_count",
  /** Executor and run spans (int): outputs, not counting intermediate ones. Absent on an executor without any. */
  OUTPUT_COUNT: "devui.output_count",
  /** Executor spans that asked a person, and run spans that halted for an answer (bool). */
  PAUSED: "devui.paused",
} as const;
