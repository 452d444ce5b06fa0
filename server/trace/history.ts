// What the views across traces ask of the server, and what it answers.
import type { RunStatus } from "../protocol/events.ts";
import type { Page, Run } from "../protocol/run.ts";
import type { Cost } from "./cost.ts";
import type { TraceSummary } from "./summary.ts";

/** One of our entities, or another app. With neither, everything. */
export interface Source {
  entity?: string;
  service?: string;
}

/** Times are Unix milliseconds; `to` is not included. */
export interface TraceFilter extends Source {
  q?: string;
  status?: RunStatus;
  /** A span failed, even if the run recovered. */
  errors?: boolean;
  pinned?: boolean;
  /** Also the traces that hold only a workflow's build. */
  builds?: boolean;
  from?: number;
  to?: number;
}

export interface TraceListing extends TraceSummary {
  /** The run's input, or else what the root span is of, or its name. */
  title: string;
  status: RunStatus;
  hadErrors: boolean;
  pinned: boolean;
  /** The run's, or the `service.version` of another app. */
  codeVersion?: string;
  origin?: Run["origin"];
  /** In a list, for a trace that called a model. */
  cost?: Cost;
  /** It is large and has just grown, so its totals are those of a moment ago. */
  isCounting?: boolean;
  /** `?before=` this gives the traces after it. */
  cursor: string;
}

/** An answer that rests on the index. `behind` is roughly how many spans and log records it does not cover yet. */
export type Indexed<T> = T & { behind: number };

export type TracePage = Indexed<Page<TraceListing>>;

/** The words around a match, which is the second of the three. */
export type Excerpt = [before: string, match: string, after: string];

export interface TraceMatch {
  spanId?: string;
  excerpt: Excerpt;
}

export interface LogFilter extends Source {
  q?: string;
  /** The lowest. */
  severity?: number;
  trace?: string;
}

export interface LogLine {
  key: number;
  timeMs: number;
  severity: number;
  /** The entity or the service. */
  source: string;
  traceId?: string;
  spanId?: string;
  excerpt: Excerpt;
}
