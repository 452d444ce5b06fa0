import { wasStoodIn } from "../../../server/trace/cost.ts";
import type { SpanRow } from "../../../server/trace/row.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { Badge } from "../../ui/badge.tsx";
import { categoryColor } from "../../ui/category.ts";
import { formatDuration, formatTokens } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { VirtualList } from "../debug/virtual-list.tsx";
import { DebugMark } from "../debugger/debug-mark.tsx";
import { SpanIcon, SpanName } from "../inspector/span-label.tsx";
import { Delta } from "./delta.tsx";
import type { ComparedPair } from "./use-comparison.ts";

const MAX_INDENT = 12;
/** Timers and the scheduler alone move a span by this much. */
const NOISE_MS = 5;

export const durationOf = (row?: SpanRow): number | undefined =>
  row?.endMs === undefined ? undefined : row.endMs - row.startMs;

function tokensOf({ usage }: OpenTrace, node?: SpanNode): number | undefined {
  const total = node && usage.get(node);
  return total && (total.inputTokens ?? 0) + (total.outputTokens ?? 0);
}

interface PairListProps {
  a: OpenTrace;
  b: OpenTrace;
  pairs: ComparedPair[];
  selected?: ComparedPair;
  onSelect(pair: ComparedPair): void;
}

const COLUMN = "w-16 shrink-0 text-right tabular-nums";
const BARS = "w-24 shrink-0 @max-3xl:hidden";

/** Both span trees as one list. */
export function PairList({ a, b, pairs, selected, onSelect }: PairListProps) {
  const longestMs = pairs.reduce(
    (most, pair) => Math.max(most, durationOf(pair.a?.row) ?? 0, durationOf(pair.b?.row) ?? 0),
    0,
  );
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <div aria-hidden className="flex h-7 shrink-0 items-center gap-2 border-b px-3 text-faint text-xs">
        <span className="flex-1">Span</span>
        <span className={BARS} />
        <span className={COLUMN}>A</span>
        <span className={COLUMN}>B</span>
        <span className={`${COLUMN} @max-md:hidden`}>Time</span>
        <span className={`${COLUMN} @max-lg:hidden`}>Tokens</span>
      </div>
      <VirtualList
        label="Aligned spans"
        count={pairs.length}
        selected={pairs.indexOf(selected as ComparedPair)}
        onSelect={(index) => onSelect(pairs[index])}
      >
        {(index) => {
          const pair = pairs[index];
          const [msA, msB] = [durationOf(pair.a?.row), durationOf(pair.b?.row)];
          const [tokensA, tokensB] = [tokensOf(a, pair.a), tokensOf(b, pair.b)];
          const tokens =
            pair.a && pair.b
              ? { a: tokensA, b: tokensB }
              : { a: tokensA ?? (tokensB && 0), b: tokensB ?? (tokensA && 0) };
          const bar = (ms: number | undefined, opacity: number) => (
            <span
              className="block h-1 rounded-full"
              style={{
                opacity,
                background: categoryColor(pair.row.category),
                width: ms === undefined ? 0 : `max(2px, ${(100 * ms) / (longestMs || 1)}%)`,
              }}
            />
          );
          return (
            <>
              <span
                className="flex min-w-0 flex-1 items-center gap-1.5 overflow-hidden"
                style={{ paddingLeft: 14 * Math.min(pair.depth, MAX_INDENT) }}
              >
                <SpanIcon row={pair.row} />
                <SpanName row={pair.row} className="min-w-16" />
                <DebugMark row={wasStoodIn(pair.a?.row) && pair.a ? pair.a.row : pair.row} />
                <Verdict pair={pair} />
              </span>
              <span className={`${BARS} space-y-0.5`}>
                {bar(msA, 0.4)}
                {bar(msB, 1)}
              </span>
              {(["a", "b"] as const).map((side) => {
                const row = pair[side]?.row;
                const ms = durationOf(row);
                return (
                  <span key={side} className={`${COLUMN} ${row?.error ? "text-danger" : "text-muted"}`}>
                    {!row ? "–" : ms === undefined ? "running" : formatDuration(ms)}
                  </span>
                );
              })}
              <Delta
                {...(!pair.holdsStandIn && { a: msA, b: msB })}
                format={formatDuration}
                noise={NOISE_MS}
                className={`${COLUMN} @max-md:hidden`}
              />
              <Delta {...(!pair.holdsStandIn && tokens)} format={formatTokens} className={`${COLUMN} @max-lg:hidden`} />
            </>
          );
        }}
      </VirtualList>
    </div>
  );
}

export function Verdict({ pair: { a, b, fields } }: { pair: ComparedPair }) {
  if (!a) return <Badge tone="success">Only in B</Badge>;
  if (!b) return <Badge tone="warning">Only in A</Badge>;
  if (fields.length === 0) return null;
  const more = fields.length > 2 ? ` +${fields.length - 2}` : "";
  return (
    <Badge tone="accent" title={`Differs in: ${fields.join(", ")}`}>
      ≠ {fields.slice(0, 2).join(", ")}
      {more}
    </Badge>
  );
}
