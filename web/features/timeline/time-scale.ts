import { type Interval, lengthOf } from "../../../server/trace/intervals.ts";
import type { SpanTree } from "../../../server/trace/tree.ts";

const MIN_FOLD_MS = 500;
/** All folds together are as wide as this share of the time that is not folded. */
const FOLD_SHARE = 0.12;

/** The part of each long wait in which no span starts or ends, so that folding it squeezes nothing else. */
export function foldsOf({ nodes }: SpanTree, waits: Interval[]): Interval[] {
  const folds = waits.map((wait) => ({ ...wait }));
  const clear = (atMs: number) => {
    const fold = folds.find(({ endMs }) => atMs < endMs);
    if (!fold || atMs <= fold.startMs) return;
    if (atMs - fold.startMs < fold.endMs - atMs) fold.startMs = atMs;
    else fold.endMs = atMs;
  };
  for (const { row } of folds.length > 0 ? nodes : []) {
    clear(row.startMs);
    clear(row.endMs ?? 0);
  }
  return folds.filter(({ startMs, endMs }) => endMs - startMs >= MIN_FOLD_MS);
}

/** Lays time out along an axis from 0 to 1, on which folds take little room. */
export class TimeScale {
  readonly folds: Interval[];
  /** Matching times and lengths along the axis. Between two, the scale is linear. */
  readonly #times: number[];
  readonly #lengths = [0];
  readonly #total: number;

  constructor(
    readonly whole: Interval,
    folds: Interval[],
  ) {
    this.folds = folds
      .map(({ startMs, endMs }) => ({ startMs, endMs: Math.min(endMs, whole.endMs) }))
      .filter(({ startMs, endMs }) => endMs > startMs);
    const busyMs = Math.max(whole.endMs - whole.startMs - lengthOf(this.folds), 0.001);
    const foldLength = (busyMs * FOLD_SHARE) / this.folds.length;
    this.#times = [whole.startMs, ...this.folds.flatMap(({ startMs, endMs }) => [startMs, endMs])];
    for (let index = 1; index < this.#times.length; index++) {
      const ms = this.#times[index] - this.#times[index - 1];
      this.#lengths.push(this.#lengths[index - 1] + (index % 2 === 0 ? Math.min(ms, foldLength) : ms));
    }
    this.#total = Math.max(interpolate(whole.endMs, this.#times, this.#lengths), 0.001);
  }

  positionOf(atMs: number): number {
    return interpolate(atMs, this.#times, this.#lengths) / this.#total;
  }

  timeAt(position: number): number {
    return interpolate(position * this.#total, this.#lengths, this.#times);
  }

  /** How many unfolded milliseconds the whole axis would hold. */
  get lengthMs(): number {
    return this.#total;
  }
}

/** Beyond the first and the last stop, the slope is 1. */
function interpolate(value: number, from: number[], to: number[]): number {
  const index = Math.max(
    0,
    from.findLastIndex((stop) => stop <= value),
  );
  const isInside = value >= from[0] && index < from.length - 1;
  const slope = isInside ? (to[index + 1] - to[index]) / (from[index + 1] - from[index]) : 1;
  return to[index] + (value - from[index]) * slope;
}
