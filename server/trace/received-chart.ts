import { toText } from "../protocol/json.ts";
import { busiestFirst, type Chart, type Figures, type Steps } from "./chart.ts";
import { increments, type MetricPoint, type MetricSeries } from "./metric.ts";

export interface SeriesPoints {
  series: Omit<MetricSeries, "origin">;
  /** In time order, with one point before the period where there is one. */
  points: MetricPoint[];
}

const shapeOf = ({ kind, isMonotonic }: SeriesPoints["series"]): Chart["shape"] =>
  kind === "histogram" || kind === "summary" ? "distribution" : isMonotonic ? "count" : "level";

/** The series of one metric, added up by the value of one attribute. */
export function receivedChart(all: SeriesPoints[], { fromMs, stepMs, count }: Steps, by?: string): Chart {
  const shape = all.length > 0 ? shapeOf(all[0].series) : "level";
  const groups = new Map<string, MetricPoint[][]>();
  for (const { series, points } of all) {
    const name = by === undefined ? "all" : toText(series.attributes[by]) || "none";
    const steps = groups.get(name) ?? Array.from({ length: count }, () => []);
    groups.set(name, steps);
    const latest = new Map<number, MetricPoint>();
    for (const point of additionsOf(series, points, shape)) {
      const step = Math.floor((point.timeMs - fromMs) / stepMs);
      if (shape === "level") latest.set(step, point);
      else if (point.count ?? point.value) steps[step]?.push(point);
    }
    for (const [step, point] of latest) steps[step]?.push(point);
  }
  const figuresOf = shape === "distribution" ? distributionOf : sumOf;
  const charted = [...groups].flatMap(([name, steps]) => {
    const last = steps.findLast((points) => points.length > 0);
    if (!last) return [];
    const total = figuresOf(shape === "level" ? last : steps.flat());
    return [{ name, total, steps: steps.map((points) => (points.length > 0 ? figuresOf(points) : null)) }];
  });
  return { shape, unit: all[0]?.series.unit ?? "", groups: busiestFirst(charted) };
}

function additionsOf(series: SeriesPoints["series"], points: MetricPoint[], shape: Chart["shape"]): MetricPoint[] {
  if (shape === "level") return points;
  // A summary's quantiles are already those of its latest window.
  return increments(series, points).map((point, index) => ({ ...point, quantiles: points[index].quantiles }));
}

function sumOf(points: MetricPoint[]): Figures {
  return { count: points.length, value: points.reduce((sum, { value = 0 }) => sum + value, 0) };
}

interface Bucket {
  low: number;
  high: number;
  count: number;
}

function bucketsOf({ bounds = [], counts, count = 0, sum, min, max }: MetricPoint): Bucket[] {
  // The sum of a single measurement is that measurement.
  if (!counts || count === 1) return sum === undefined ? [] : [{ low: sum / count, high: sum / count, count }];
  return counts.flatMap((inBucket, index) => {
    const upper = bounds[index] ?? max ?? bounds.at(-1) ?? 0;
    const low = Math.max(bounds[index - 1] ?? min ?? Math.min(0, upper), min ?? Number.NEGATIVE_INFINITY);
    return inBucket > 0 ? [{ low, high: Math.max(low, Math.min(upper, max ?? upper)), count: inBucket }] : [];
  });
}

/** An estimate, which takes each bucket's values to be spread evenly. */
function distributionOf(points: MetricPoint[]): Figures {
  const count = points.reduce((sum, point) => sum + (point.count ?? 0), 0);
  const { quantiles } = points[points.length - 1];
  if (quantiles) {
    const reported = (share: number) => quantiles.find(({ quantile }) => quantile === share)?.value;
    return { count, p50: reported(0.5), p95: reported(0.95) };
  }
  const buckets = points.flatMap(bucketsOf);
  return { count, p50: quantileOf(buckets, 0.5), p95: quantileOf(buckets, 0.95) };
}

/** By bisection, because points need not share their bounds. */
function quantileOf(buckets: Bucket[], share: number): number | undefined {
  if (buckets.length === 0) return undefined;
  const countUpTo = (value: number) =>
    buckets.reduce(
      (sum, { low, high, count }) =>
        sum + (value >= high ? count : value > low ? (count * (value - low)) / (high - low) : 0),
      0,
    );
  let below = buckets.reduce((least, { low }) => Math.min(least, low), Number.POSITIVE_INFINITY);
  let above = buckets.reduce((most, { high }) => Math.max(most, high), Number.NEGATIVE_INFINITY);
  const rank = share * countUpTo(above);
  for (let round = 0; round < 40; round++) {
    const middle = below / 2 + above / 2;
    if (countUpTo(middle) >= rank) above = middle;
    else below = middle;
  }
  return above;
}
