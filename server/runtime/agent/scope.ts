import type { AgentEvent } from "../../protocol/events.ts";
import type { Operation } from "../telemetry/operation.ts";
import type { Middleware } from "./middleware.ts";
import type { AgentOptions } from "./options.ts";
import type { Tool } from "./tool.ts";

/** What every step of one run of an agent needs. */
export interface RunScope {
  agentName: string;
  options: AgentOptions;
  /** Its own and those of its sources. */
  tools: Tool[];
  middleware: readonly Middleware[];
  conversationId?: string;
  signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** The `invoke_agent` span. */
  invocation: Operation;
}
