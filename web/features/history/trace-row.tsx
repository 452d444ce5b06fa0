import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Excerpt, TraceListing } from "../../../server/trace/history.ts";
import { Badge } from "../../ui/badge.tsx";
import { formatCost, formatCount, formatDuration, formatTime, formatUsage } from "../../ui/format.ts";
import { humanize } from "../../ui/humanize.ts";
import { RunStatusIcon } from "../../ui/run-status.tsx";
import { useMatch } from "./queries.ts";

export const ROW_HEIGHT = 48;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const dayAndClock = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export const formatMoment = (atMs: number): string =>
  (new Date(atMs).toDateString() === new Date().toDateString() ? clock : dayAndClock).format(atMs);

export const titleOf = ({ title }: TraceListing): string => title || "Untitled";
export const sourceOf = ({ entityId, service }: TraceListing): string => entityId ?? service;

export function Marked({ excerpt: [before, match, after] }: { excerpt: Excerpt }) {
  return (
    <>
      {before}
      {match && <mark className="rounded-xs bg-warning/20 text-fg">{match}</mark>}
      {after}
    </>
  );
}

interface TraceRowProps {
  trace: TraceListing;
  /** What was searched for. The row shows where the trace holds it. */
  q?: string;
  /** Where the row leads, given the span that matched. */
  hrefOf(trace: TraceListing, spanId?: string): string;
  onOpen?(): void;
  isTicked?: boolean;
  /** Controls at either end. */
  lead?: ReactNode;
  trail?: ReactNode;
}

/** A trace in a list. Its container must be a CSS container: columns go as it narrows. */
export function TraceRow({ trace, q, hrefOf, onOpen, isTicked, lead, trail }: TraceRowProps) {
  const { startMs, endMs, inputTokens, outputTokens, spanCount, origin, cost } = trace;
  const match = useMatch(trace, q);
  const usage = { inputTokens: inputTokens ?? undefined, outputTokens: outputTokens ?? undefined };
  return (
    <div
      style={{ height: ROW_HEIGHT }}
      className={clsx(
        "group relative flex items-center gap-3 border-b px-4",
        isTicked ? "bg-selected" : "hover:bg-hover",
      )}
    >
      {lead && <div className="relative z-10 flex">{lead}</div>}
      <RunStatusIcon {...trace} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-1.5">
          <Link
            href={hrefOf(trace, match?.spanId)}
            onClick={onOpen}
            className="truncate font-medium after:absolute after:inset-0"
          >
            {titleOf(trace)}
          </Link>
          {origin && <Badge className="h-4!">{humanize(origin)}</Badge>}
        </div>
        <p className="truncate text-faint text-xs">
          <span className="text-muted">{sourceOf(trace)}</span>
          {" · "}
          {match ? <Marked excerpt={match.excerpt} /> : formatCount(spanCount, "span")}
        </p>
      </div>
      <div className="flex shrink-0 gap-3 text-right text-muted text-xs tabular-nums">
        <span className="w-36 @max-2xl:hidden">{(inputTokens ?? outputTokens) !== null && formatUsage(usage)}</span>
        <span title="Cost" className="w-18 whitespace-nowrap @max-xl:hidden">
          {cost && cost.pricedCalls > 0 && formatCost(cost)}
        </span>
        <span className="w-14 @max-md:hidden">{endMs !== undefined && formatDuration(endMs - startMs)}</span>
        <time
          dateTime={new Date(startMs).toISOString()}
          title={formatTime(startMs)}
          className="w-26 whitespace-nowrap text-faint @max-md:w-auto"
        >
          {formatMoment(startMs)}
        </time>
      </div>
      {trail && <div className="relative z-10 -mr-2 flex">{trail}</div>}
    </div>
  );
}
