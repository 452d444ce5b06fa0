import type { SpanRow } from "./row.ts";

export interface Interval {
  startMs: number;
  endMs: number;
}

/** An open span lasts until `nowMs`. One whose clock ran backwards has no length. */
export const endOf = (row: SpanRow, nowMs: number): number => Math.max(row.startMs, row.endMs ?? nowMs);

export const durationOf = (row: SpanRow, nowMs: number): number => endOf(row, nowMs) - row.startMs;

export const intervalOf = (row: SpanRow, nowMs: number): Interval => ({
  startMs: row.startMs,
  endMs: endOf(row, nowMs),
});

/** The same moments as disjoint intervals, in order. */
export function merge(intervals: Interval[]): Interval[] {
  const merged: Interval[] = [];
  for (const { startMs, endMs } of intervals.toSorted((a, b) => a.startMs - b.startMs)) {
    const last = merged.at(-1);
    if (last && startMs <= last.endMs) last.endMs = Math.max(last.endMs, endMs);
    else if (endMs > startMs) merged.push({ startMs, endMs });
  }
  return merged;
}

export const lengthOf = (disjoint: Interval[]): number =>
  disjoint.reduce((sum, { startMs, endMs }) => sum + (endMs - startMs), 0);
