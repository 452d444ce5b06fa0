import type { AgentEvent } from "../../protocol/events.ts";
import { isObject } from "../../protocol/json.ts";
import type { Message, Part } from "../../protocol/message.ts";
import { checkOptions, type KeysOf } from "../check-options.ts";
import type { Model, ModelSettings } from "../models/model.ts";
import type { RunOptions } from "../run-stream.ts";
import type { Schema } from "../schema.ts";
import type { TelemetryOptions } from "../telemetry/telemetry.ts";
import type { Middleware } from "./middleware.ts";
import type { Tool } from "./tool.ts";
import type { ToolSource } from "./tool-source.ts";

export type ContentTarget = "agent" | "chat" | "logs";

export interface AgentTelemetryOptions extends TelemetryOptions {
  /** Where messages are recorded, when content is. Default: all three. */
  contentOn?: ContentTarget[];
}

export interface AgentOptions<Output extends Schema = Schema> {
  /** Default: the name, else a UUID. */
  id?: string;
  name?: string;
  description?: string;
  instructions?: string;
  model: Model;
  settings?: ModelSettings;
  tools?: (Tool | ToolSource)[];
  /** The schema of a structured answer, which `result.value` holds. */
  output?: Output;
  middleware?: Middleware[];
  /** Rounds of tool calls before the model must answer without tools. Default 40. */
  maxIterations?: number;
  /** Tool calls in one run before the model must answer without tools. */
  maxToolCalls?: number;
  /** Rounds in a row with a failed call before the model must answer without tools. Default 3. */
  maxConsecutiveErrors?: number;
  /** Tells the model why a call failed. Error text may hold what the model should not see, so it is off. */
  includeDetailedErrors?: boolean;
  /** Fails the run when the model calls a tool that does not exist. */
  terminateOnUnknownCalls?: boolean;
  /** Prompts that the DevUI offers in an empty chat. */
  starters?: string[];
  telemetry?: AgentTelemetryOptions;
}

const OPTIONS: KeysOf<AgentOptions> = {
  id: true,
  name: true,
  description: true,
  instructions: true,
  model: true,
  settings: true,
  tools: true,
  output: true,
  middleware: true,
  maxIterations: true,
  maxToolCalls: true,
  maxConsecutiveErrors: true,
  includeDetailedErrors: true,
  terminateOnUnknownCalls: true,
  starters: true,
  telemetry: true,
};

export function checkAgentOptions(name: string, options: AgentOptions): void {
  checkOptions(`The agent "${name}"`, options, OPTIONS);
  const { instructions, tools = [] } = options;
  if (typeof (instructions ?? "") !== "string") {
    throw new TypeError(`The instructions of "${name}" must be text. To work them out for each run, use middleware.`);
  }
  if (
    !Array.isArray(tools) ||
    !tools.every((entry) => isObject(entry) && ("parameters" in entry || "listTools" in entry))
  ) {
    throw new TypeError(`The tools of "${name}" must be a list of what tool(), mcp() or asTool() return.`);
  }
}

/** Text, the parts of one user message, or messages. */
export type AgentInput = string | Part[] | Message | Message[];

export interface AgentRunOptions extends RunOptions<AgentEvent> {
  /** The conversation so far, such as the `history` of the last result. */
  history?: Message[];
  /** Decisions on the approval requests with which `history` ends, by request id. */
  answers?: Record<string, boolean>;
  /** Override the agent's, field by field. */
  settings?: ModelSettings;
  /** Added inside the agent's own. */
  middleware?: Middleware[];
}
