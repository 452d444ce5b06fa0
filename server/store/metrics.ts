import type { MetricPoint, MetricSample, MetricSeries } from "../trace/metric.ts";
import { serviceOf } from "../trace/span.ts";
import type { Database } from "./database.ts";
import type { Origins } from "./origins.ts";

export interface StoredSeries extends MetricSeries {
  key: number;
  service: string;
}

/** Metrics that other apps send. Those of our own entities are derived from spans. */
export class Metrics {
  constructor(
    private readonly db: Database,
    private readonly origins: Origins,
  ) {}

  /** A point that is sent again replaces itself. */
  add(samples: MetricSample[]): void {
    const now = Date.now();
    this.db.transaction(() => {
      for (const { series, point } of samples) {
        const sql = "INSERT OR REPLACE INTO metric_points VALUES (?, ?, ?, ?, ?)";
        this.db.run(sql, this.#keyOf(series), point.timeMs, point.startMs, now, JSON.stringify(point));
      }
    });
  }

  /** By name. Without a service, those of all. */
  series(service?: string): StoredSeries[] {
    const sql = "SELECT * FROM metric_series WHERE ?1 IS NULL OR service = ?1 ORDER BY name, key";
    return this.db
      .all<{ key: number; service: string; origin_key: number; body: string }>(sql, service ?? null)
      .map(({ key, service, origin_key, body }) => ({
        ...JSON.parse(body),
        key,
        service,
        origin: this.origins.get(origin_key),
      }));
  }

  /** In time order, starting with the last point before `sinceMs`, which `increments` needs as its base. */
  points(seriesKey: number, sinceMs = 0): MetricPoint[] {
    const sql = `SELECT body FROM metric_points WHERE series_key = ?1 AND time_ms >=
                   coalesce((SELECT max(time_ms) FROM metric_points WHERE series_key = ?1 AND time_ms < ?2), ?2)
                 ORDER BY time_ms`;
    return this.db.all<{ body: string }>(sql, seriesKey, sinceMs).map(({ body }) => JSON.parse(body));
  }

  /** The times of a series' first and last points. */
  extent(seriesKey: number): { firstMs: number; lastMs: number } {
    const end = (which: string) => `(SELECT ${which}(time_ms) FROM metric_points WHERE series_key = ?1)`;
    return this.db.get(`SELECT ${end("min")} AS firstMs, ${end("max")} AS lastMs`, seriesKey) as never;
  }

  #keyOf({ origin, attributes, ...metric }: MetricSeries): number {
    const sorted = Object.fromEntries(Object.entries(attributes).sort(([a], [b]) => (a < b ? -1 : 1)));
    const identity = [this.origins.keyOf(origin), JSON.stringify({ ...metric, attributes: sorted })];
    return (
      this.db.get<{ key: number }>("SELECT key FROM metric_series WHERE origin_key = ? AND body = ?", ...identity)
        ?.key ??
      this.db.run(
        "INSERT INTO metric_series (service, name, origin_key, body) VALUES (?, ?, ?, ?)",
        serviceOf(origin),
        metric.name,
        ...identity,
      )
    );
  }
}
