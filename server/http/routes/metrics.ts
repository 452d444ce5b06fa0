import { z } from "zod";
import type { Page } from "../../protocol/run.ts";
import type { Indexing } from "../../runs/indexing.ts";
import type { Cell, MeasuredSeries } from "../../store/measurements.ts";
import type { StoredSeries } from "../../store/metrics.ts";
import type { Store } from "../../store/store.ts";
import {
  busiestFirst,
  type Chart,
  type ChartGroup,
  type Figures,
  type MetricIndex,
  percentilesOf,
  type ReceivedMetric,
  type Sample,
  type Steps,
  sourceName,
  stepsOver,
} from "../../trace/chart.ts";
import type { Indexed, Source } from "../../trace/history.ts";
import { MEASURES, type Measure, type MeasureId } from "../../trace/measures.ts";
import { receivedChart, type SeriesPoints } from "../../trace/received-chart.ts";
import { pacer } from "../pacer.ts";
import type { App, Services } from "../services.ts";

const MAX_SAMPLES = 50;
const MIN_PERIOD_MS = 60_000;

export const SourceQuery = z.object({ entity: z.string().optional(), service: z.string().optional() });

const time = z.coerce.number().min(0).max(8.64e15);
const StepsQuery = z.object({
  fromMs: time,
  stepMs: z.coerce.number().int().min(1),
  count: z.coerce.number().int().min(1).max(1000),
});
const Grouping = SourceQuery.extend({ by: z.enum(["name", "source"]).default("name") });
type Grouping = z.infer<typeof Grouping>;

const IndexQuery = SourceQuery.extend({ from: time.optional() });
const ChartQuery = Grouping.extend(StepsQuery.shape);
const SampleQuery = Grouping.extend({ group: z.string(), from: time, to: time });
const ReceivedQuery = StepsQuery.extend({ service: z.string(), name: z.string(), by: z.string().optional() });
const MeasureParams = z.object({ id: z.enum(Object.keys(MEASURES) as MeasureId[]) });

const groupOf = ({ name, source }: MeasuredSeries, { by }: Grouping) => (by === "name" ? name : sourceName(source));

const seriesOf = (store: Store, { kind }: Measure, source: Source): MeasuredSeries[] =>
  store.measurements.series(source).filter((series) => series.kind === kind);

function figuresOf(cells: Cell[], { unit }: Measure): Figures {
  const failed = cells.reduce((sum, cell) => sum + cell.failed, 0);
  if (unit) return { ...percentilesOf(cells.map(({ values }) => values)), failed };
  const count = cells.reduce((sum, { values }) => sum + values.length, 0);
  return { count, value: count };
}

async function measuredChart(store: Store, measure: Measure, query: Grouping & Steps): Promise<Chart> {
  const pace = pacer();
  const cellsByGroup = new Map<string, Cell[][]>();
  for (const series of seriesOf(store, measure, query)) {
    const name = groupOf(series, query);
    for (const cell of store.measurements.cells(series.key, measure, query)) {
      const steps = cellsByGroup.get(name) ?? Array.from({ length: query.count }, () => []);
      cellsByGroup.set(name, steps);
      steps[cell.step].push(cell);
      await pace();
    }
  }
  const groups: ChartGroup[] = [];
  for (const [name, cells] of cellsByGroup) {
    const steps = cells.map((step) => (step.length > 0 ? figuresOf(step, measure) : null));
    await pace();
    groups.push({ name, steps, total: figuresOf(cells.flat(), measure) });
  }
  return { shape: measure.unit ? "distribution" : "count", unit: measure.unit ?? "", groups: busiestFirst(groups) };
}

function receivedMetrics(all: (StoredSeries & { lastMs: number })[]): ReceivedMetric[] {
  const metrics = new Map<string, ReceivedMetric>();
  for (const { service, name, description, attributes, lastMs } of all) {
    const key = JSON.stringify([service, name]);
    const known = metrics.get(key);
    metrics.set(key, {
      service,
      name,
      description,
      attributes: [...new Set([...(known?.attributes ?? []), ...Object.keys(attributes)])],
      lastMs: Math.max(lastMs, known?.lastMs ?? 0),
    });
  }
  return [...metrics.values()];
}

/** Figures from spans and received metrics are separate charts. They describe the same calls, so they are never added. */
export function metricRoutes(app: App, { store }: Services, indexing: Indexing): void {
  app.get("/api/metrics", { schema: { querystring: IndexQuery } }, async ({ query }): Promise<Indexed<MetricIndex>> => {
    const behind = await indexing.catchUp();
    const { from = 0 } = query;
    const measured = store.measurements.series(query).filter(({ lastMs }) => lastMs >= from);
    const received = (query.entity === undefined ? store.metrics.series(query.service) : [])
      .map((series) => ({ ...series, ...store.metrics.extent(series.key) }))
      .filter(({ lastMs }) => lastMs >= from);

    const extents = [...measured, ...received];
    const endMs = extents.reduce((latest, { lastMs }) => Math.max(latest, lastMs), query.from ? Date.now() : 0);
    const startMs =
      query.from ??
      extents.reduce((first, { firstMs }) => Math.min(first, firstMs), Math.max(0, endMs - MIN_PERIOD_MS));
    const kinds = new Set(measured.map(({ kind }) => kind));
    return {
      behind,
      revision: store.indexer.revision,
      steps: stepsOver(startMs, endMs),
      measures: Object.entries(MEASURES).flatMap(([id, { kind }]) => (kinds.has(kind) ? id : [])),
      received: receivedMetrics(received),
    };
  });

  app.get(
    "/api/metrics/measures/:id",
    { schema: { params: MeasureParams, querystring: ChartQuery } },
    async ({ params, query }) => {
      await indexing.catchUp();
      return measuredChart(store, MEASURES[params.id], query);
    },
  );

  app.get(
    "/api/metrics/measures/:id/spans",
    { schema: { params: MeasureParams, querystring: SampleQuery } },
    ({ params, query }): Page<Sample> => {
      const measure = MEASURES[params.id];
      const series = seriesOf(store, measure, query).filter((one) => groupOf(one, query) === query.group);
      const keys = series.map(({ key }) => key);
      const samples = store.measurements.samples(keys, measure, query.from, query.to, MAX_SAMPLES + 1);
      const items = samples.slice(0, MAX_SAMPLES).flatMap(({ traceId, failed, ...sample }) => {
        const trace = store.history.get(traceId);
        return trace ? [{ ...sample, failed: Boolean(failed), trace }] : [];
      });
      return { items, hasMore: samples.length > MAX_SAMPLES };
    },
  );

  app.get("/api/metrics/received", { schema: { querystring: ReceivedQuery } }, async ({ query }) => {
    const pace = pacer();
    const all: SeriesPoints[] = [];
    for (const series of store.metrics.series(query.service)) {
      if (series.name === query.name) all.push({ series, points: store.metrics.points(series.key, query.fromMs) });
      await pace();
    }
    return receivedChart(all, query, query.by);
  });
}
