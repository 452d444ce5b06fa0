import type { MetricPoint, MetricSample, MetricSeries } from "../../trace/metric.ts";
import { type Origin, toMs } from "../../trace/span.ts";
import { readAttributes } from "./attributes.ts";
import {
  doubleOf,
  enumOf,
  InvalidItem,
  integerOf,
  listOf,
  messageOf,
  messagesOf,
  smallOf,
  textOf,
  timeOf,
  type Wire,
} from "./fields.ts";

type Values = Omit<MetricPoint, "startMs" | "timeMs">;

const TEMPORALITIES = ["UNSPECIFIED", "DELTA", "CUMULATIVE"];
const NO_RECORDED_VALUE = 1;

const SHAPES: [field: string, kind: MetricSeries["kind"], read: (point: Wire) => Values][] = [
  ["gauge", "gauge", readNumber],
  ["sum", "sum", readNumber],
  ["histogram", "histogram", readHistogram],
  ["exponentialHistogram", "histogram", readExponential],
  ["summary", "summary", readSummary],
];

/** Adds the metric's points to `samples`, each under `attempt`, so that one can be rejected alone. */
export function readMetric(
  metric: Wire,
  origin: Origin,
  samples: MetricSample[],
  attempt: (read: () => void) => void,
): void {
  const name = textOf(metric.name, "a metric's name");
  if (!name) throw new InvalidItem("a metric has no name");
  const shape = SHAPES.find(([field]) => metric[field]);
  if (!shape) return;
  const [field, kind, readValues] = shape;
  const data = messageOf(metric[field], field);
  const isDelta = enumOf(data.aggregationTemporality, TEMPORALITIES) === 1;
  const identity = {
    name,
    description: textOf(metric.description, "description"),
    unit: textOf(metric.unit, "unit"),
    kind,
    temporality: kind === "gauge" ? undefined : isDelta ? "delta" : "cumulative",
    isMonotonic: data.isMonotonic === true || undefined,
    origin,
  } as const;
  for (const point of messagesOf(data.dataPoints, "dataPoints")) {
    attempt(() => {
      if ((smallOf(point.flags, "flags") ?? 0) & NO_RECORDED_VALUE) return;
      const timeNs = timeOf(point.timeUnixNano, "timeUnixNano");
      if (!timeNs) throw new InvalidItem(`a point of ${name.slice(0, 100)} has no time`);
      const startMs = toMs(timeOf(point.startTimeUnixNano, "startTimeUnixNano") ?? "0");
      samples.push({
        series: { ...identity, attributes: readAttributes(point).attributes },
        point: { startMs, timeMs: toMs(timeNs), ...readValues(point) },
      });
    });
  }
}

const countOf = (value: unknown): number => Number(integerOf(value, "a count"));

/** Undefined for what a chart could not draw. */
function finiteOf(value: unknown, field: string): number | undefined {
  const number = value === undefined || value === null ? Number.NaN : doubleOf(value, field);
  return Number.isFinite(number) ? number : undefined;
}

function readNumber({ asInt, asDouble }: Wire): Values {
  return { value: asInt === undefined ? finiteOf(asDouble, "asDouble") : Number(integerOf(asInt, "asInt")) };
}

function readTotals({ count, sum, min, max }: Wire): Values {
  return { count: countOf(count), sum: finiteOf(sum, "sum"), min: finiteOf(min, "min"), max: finiteOf(max, "max") };
}

const clamp = (bound: number): number => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, bound)) || 0;

function readHistogram(point: Wire): Values {
  const bounds = listOf(point.explicitBounds, "explicitBounds").map((bound) => clamp(doubleOf(bound, "a bound")));
  const counts = listOf(point.bucketCounts, "bucketCounts").map(countOf);
  if (counts.length === 0) return readTotals(point);
  if (counts.length !== bounds.length + 1) throw new InvalidItem("a histogram must have one more count than bounds");
  return { ...readTotals(point), bounds, counts };
}

/** Bucket `i` holds the magnitudes from `base ** i` to `base ** (i + 1)`. */
function readExponential(point: Wire): Values {
  const edge = (index: number) => 2 ** (index * 2 ** -(smallOf(point.scale, "scale") ?? 0));
  const side = (field: string) => {
    const { offset, bucketCounts } = messageOf(point[field], field);
    const first = smallOf(offset, "offset") ?? 0;
    return listOf(bucketCounts, "bucketCounts").map((count, i) => ({ index: first + i, count: countOf(count) }));
  };
  const positive = side("positive");
  const buckets = [
    ...side("negative")
      .reverse()
      .map(({ index, count }) => [-edge(index), count]),
    [0, countOf(point.zeroCount)],
    ...positive.slice(0, 1).map(({ index }) => [edge(index), 0]),
    ...positive.map(({ index, count }) => [edge(index + 1), count]),
  ];
  return {
    ...readTotals(point),
    bounds: buckets.map(([bound]) => clamp(bound)),
    counts: [...buckets.map(([, count]) => count), 0],
  };
}

function readSummary(point: Wire): Values {
  const quantiles = messagesOf(point.quantileValues, "quantileValues").map(({ quantile, value }) => ({
    quantile: finiteOf(quantile, "quantile") ?? 0,
    value: finiteOf(value, "value") ?? 0,
  }));
  return { ...readTotals(point), quantiles };
}
