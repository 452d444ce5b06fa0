import type { RunEvent, RunStatus } from "./events.ts";
import type { JsonObject } from "./json.ts";
import type { ModelCall } from "./requests.ts";
import type { Usage } from "./usage.ts";

/** A run without its log, for lists. Times are Unix milliseconds. */
export interface Run {
  id: string;
  entityId: string;
  conversationId: string;
  status: RunStatus;
  /** The start of the input. */
  title: string;
  startedAt: number;
  haltedAt?: number;
  usage: Usage;
  /** A tool or an executor failed, even if the run recovered. */
  hadErrors: boolean;
  /** Absent without tracing, and in user mode. */
  traceId?: string;
  /** Absent in user mode. */
  codeVersion?: string;
  /** The `workflow.id` of the build that it last ran with, which names its definition. Absent in user mode. */
  workflowId?: string;
  /** The run that this one was forked from. */
  parentRunId?: string;
  /** In proxy mode. */
  modelCall?: ModelCall;
  /** How the debugger made it. A rerun is live from the start. */
  origin?: "replay" | "fork" | "rerun";
  /** Started from the developer's UI, so breakpoints hold for it. */
  interactive?: boolean;
}

export interface RunLog {
  run: Run;
  events: RunEvent[];
}

export interface Conversation {
  id: string;
  entityId?: string;
  /** The title of its first run. */
  title: string;
  createdAt: number;
  updatedAt: number;
  metadata: JsonObject;
  /** The run of another conversation whose place this one's first run takes. */
  branchOf?: string;
}

export interface ConversationListing extends Conversation {
  lastRun?: Run;
}

/** The next page is `?before=` the last item's id. */
export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}
