import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo } from "react";
import type { Usage } from "../../../server/protocol/usage.ts";
import { durationOf } from "../../../server/trace/intervals.ts";
import type { SpanRow as Row } from "../../../server/trace/row.ts";
import { formatCount, formatDuration, formatTokens, formatUsage } from "../../ui/format.ts";
import { DebugMark } from "../debugger/debug-mark.tsx";
import { Elapsed, SpanIcon, SpanName } from "../inspector/span-label.tsx";
import { Cell } from "./cell.tsx";
import type { Columns } from "./columns.ts";
import { ROW_HEIGHT } from "./paint-rows.ts";

export const rowElementId = (spanId: string): string => `span-${spanId}`;

interface SpanRowProps extends Pick<Usage, "inputTokens" | "outputTokens"> {
  row: Row;
  position: number;
  depth: number;
  columns: Columns;
  /** Absent on a leaf. */
  isExpanded?: boolean;
  isSelected: boolean;
  /** Shown only because something beneath it matches the search. */
  isContext: boolean;
  errorsBelow: number;
  cost?: string;
  selfMs?: number;
}

/** The text of a row. Its bar is painted on a canvas, and its clicks are handled by the tree. */
export const SpanRow = memo((props: SpanRowProps) => {
  const { row, position, depth, columns, isExpanded, isSelected, isContext, errorsBelow, cost, selfMs } = props;
  const { inputTokens, outputTokens } = props;
  const hasTokens = inputTokens !== undefined || outputTokens !== undefined;
  const tokens = columns.splitsTokens
    ? `${formatTokens(inputTokens)} → ${formatTokens(outputTokens)}`
    : formatTokens((inputTokens ?? 0) + (outputTokens ?? 0));
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active row
    <div
      role="treeitem"
      id={rowElementId(row.id)}
      data-position={position}
      aria-level={depth + 1}
      aria-expanded={isExpanded}
      aria-selected={isSelected}
      aria-busy={row.endMs === undefined}
      style={{ top: position * ROW_HEIGHT, height: ROW_HEIGHT }}
      className={clsx(
        "absolute inset-x-0 text-xs contain-strict",
        isSelected ? "bg-selected ring-accent/50 ring-inset group-focus-visible/tree:ring" : "hover:bg-hover",
      )}
    >
      <div className="flex h-full items-center pr-2" style={{ width: columns.labels }}>
        <span
          data-toggle
          className="flex h-full shrink-0 items-center justify-end text-faint"
          style={{ width: 18 + Math.min(depth * columns.indent, columns.labels * 0.25) }}
        >
          {isExpanded !== undefined && <ChevronRight className={clsx("size-3", isExpanded && "rotate-90")} />}
        </span>
        <SpanIcon row={row} className="mr-1.5 ml-0.5" />
        <SpanName row={row} isShort={!columns.hasLongNames} className={clsx(isContext && "text-faint")} />
        {errorsBelow > 0 && !row.error && (
          <span
            role="img"
            aria-label={`${formatCount(errorsBelow, "error")} inside`}
            title={`${formatCount(errorsBelow, "error")} inside`}
            className="ml-1.5 size-1.5 shrink-0 rounded-full bg-danger"
          />
        )}
        <DebugMark row={row} />
        <span className="flex-1" />
        {hasTokens && (
          <Cell width={columns.tokens} title={formatUsage({ inputTokens, outputTokens })}>
            {tokens}
            <span className="sr-only"> tokens</span>
          </Cell>
        )}
        {(hasTokens || cost) && <Cell width={columns.cost}>{cost}</Cell>}
        <Cell width={columns.self}>{selfMs !== undefined && formatDuration(selfMs)}</Cell>
        <Cell width={columns.time} className="text-muted">
          {row.endMs === undefined ? <Elapsed sinceMs={row.startMs} /> : formatDuration(durationOf(row, 0))}
        </Cell>
      </div>
    </div>
  );
});
