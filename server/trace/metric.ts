import type { Attributes, Origin } from "./span.ts";

/** One metric of one producer with one set of attributes. */
export interface MetricSeries {
  name: string;
  description: string;
  unit: string;
  /** An exponential histogram becomes a `histogram` with its bounds written out. */
  kind: "gauge" | "sum" | "histogram" | "summary";
  /** `cumulative`: a point is the total since its start. `delta`: it covers its own interval. Absent on a gauge. */
  temporality?: "delta" | "cumulative";
  /** On a sum that only grows. Any other sum is a level, like a gauge. */
  isMonotonic?: boolean;
  attributes: Attributes;
  origin: Origin;
}

/** Times are Unix milliseconds. */
export interface MetricPoint {
  startMs: number;
  timeMs: number;
  /** Of a gauge or a sum. */
  value?: number;
  /** Of a histogram or a summary. */
  count?: number;
  sum?: number;
  min?: number;
  max?: number;
  /** Inclusive upper bounds. There is one more count than bounds, and counts are not running totals. */
  bounds?: number[];
  counts?: number[];
  quantiles?: { quantile: number; value: number }[];
}

export interface MetricSample {
  series: MetricSeries;
  point: MetricPoint;
}

/**
 * What each point adds, for a histogram or a sum that only grows, so that points can be summed whatever the
 * temporality. Takes one series in time order. The first cumulative point counts from its own start.
 */
export function increments({ temporality }: Pick<MetricSeries, "temporality">, points: MetricPoint[]): MetricPoint[] {
  if (temporality !== "cumulative") return points;
  // Two processes with one resource share a series, and are told apart by their start.
  const latestByStart = new Map<number, MetricPoint>();
  return points.map((point) => {
    const before = latestByStart.get(point.startMs);
    latestByStart.set(point.startMs, point);
    if (!before || (point.count ?? point.value ?? 0) < (before.count ?? before.value ?? 0)) return point;
    const minus = (key: "value" | "count" | "sum") =>
      point[key] === undefined ? undefined : point[key] - (before[key] ?? 0);
    return {
      startMs: before.timeMs,
      timeMs: point.timeMs,
      value: minus("value"),
      count: minus("count"),
      sum: minus("sum"),
      bounds: point.bounds,
      counts: countsSince(before, point),
    };
  });
}

/** The bounds of an exponential histogram widen over time, so earlier counts are matched by bound, not by index. */
function countsSince({ bounds: earlierBounds = [], counts: earlier = [] }: MetricPoint, point: MetricPoint) {
  let next = 0;
  return point.counts?.map((total, index) => {
    const bound = point.bounds?.[index] ?? Number.POSITIVE_INFINITY;
    let count = total;
    while (next < earlier.length && (earlierBounds[next] ?? Number.POSITIVE_INFINITY) <= bound)
      count -= earlier[next++];
    return Math.max(0, count);
  });
}
