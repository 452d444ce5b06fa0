// A metric over time, whether it was derived from spans or received.
import type { Source, TraceListing } from "./history.ts";

/** Equal steps of time, in Unix milliseconds. */
export interface Steps {
  fromMs: number;
  stepMs: number;
  count: number;
}

/** One step, or the whole period. A distribution has percentiles; a counter or a level has a `value`. */
export interface Figures {
  count: number;
  failed?: number;
  p50?: number;
  p95?: number;
  value?: number;
}

export interface ChartGroup {
  name: string;
  total: Figures;
  /** Null where nothing was measured. */
  steps: (Figures | null)[];
}

export interface Chart {
  /** `count`: how much was added in each step. `level`: where it stood. */
  shape: "distribution" | "count" | "level";
  /** In UCUM, as in OTLP. */
  unit: string;
  /** The busiest first. */
  groups: ChartGroup[];
}

/** A metric that another app sent. */
export interface ReceivedMetric {
  service: string;
  name: string;
  description: string;
  /** The attributes that it can be grouped by. */
  attributes: string[];
  /** The time of its latest point. */
  lastMs: number;
}

/** `GET /api/metrics`. */
export interface MetricIndex {
  steps: Steps;
  /** While this stays the same, so do the charts of the measures. */
  revision: string;
  /** The ids of the measures that have anything in the period. */
  measures: string[];
  received: ReceivedMetric[];
}

/** A span behind a point of a chart. */
export interface Sample {
  spanId: string;
  value: number;
  failed: boolean;
  trace: TraceListing;
}

export const sourceName = ({ entity, service }: Source): string => entity ?? service ?? "";

const MAX_STEPS = 60;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEP_SIZES = [
  ...[1, 5, 15].map((count) => count * SECOND),
  ...[1, 2, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 3, 6, 12].map((count) => count * HOUR),
];

/** Round steps that cover both times. */
export function stepsOver(startMs: number, endMs: number): Steps {
  const wanted = (endMs - startMs) / MAX_STEPS;
  const stepMs = STEP_SIZES.find((size) => size >= wanted) ?? Math.ceil(wanted / DAY) * DAY;
  const first = Math.floor(startMs / stepMs);
  return { fromMs: first * stepMs, stepMs, count: Math.max(1, Math.floor(endMs / stepMs) - first + 1) };
}

export const endOfSteps = ({ fromMs, stepMs, count }: Steps): number => fromMs + stepMs * count;

/** By nearest rank, so each is a value that was measured. */
export function percentilesOf(lists: number[][]): Pick<Figures, "count" | "p50" | "p95"> {
  const values = new Float64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let filled = 0;
  for (const list of lists) {
    values.set(list, filled);
    filled += list.length;
  }
  values.sort();
  const at = (percent: number) => values[Math.ceil((values.length * percent) / 100) - 1];
  return { count: values.length, p50: at(50), p95: at(95) };
}

export const busiestFirst = (groups: ChartGroup[]): ChartGroup[] =>
  groups.sort((a, b) => b.total.count - a.total.count || a.name.localeCompare(b.name));
