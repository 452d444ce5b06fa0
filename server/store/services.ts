import { LRUCache } from "lru-cache";
import type { ServiceSummary } from "../protocol/telemetry.ts";
import type { Database } from "./database.ts";
import type { LogList } from "./log-list.ts";

const MAX_LISTED = 200;
const RECHECK_MS = 30_000;

/** The other apps whose telemetry is stored. A trace is listed under each one that has a span in it. */
export class ServiceList {
  /** Finding that a service has no log records means reading past those of all the others. */
  readonly #hasLogs = new LRUCache<string, boolean>({ max: MAX_LISTED, ttl: RECHECK_MS });

  constructor(
    private readonly db: Database,
    private readonly logs: LogList,
  ) {}

  /** By name. As in the list of traces, one that holds only a workflow's build does not count. */
  list(): ServiceSummary[] {
    const services = this.db.all<ServiceSummary>(
      `SELECT service AS name, sum(traces) AS traceCount FROM (
         SELECT service, count(*) AS traces FROM trace_services GROUP BY service
         UNION ALL SELECT s.service, -1 FROM traces t CROSS JOIN trace_services s ON trace_key = t.key
           WHERE NOT has_work AND NOT has_error AND NOT pinned
         UNION ALL SELECT DISTINCT service, 0 FROM metric_series
       ) GROUP BY service ORDER BY service LIMIT ${MAX_LISTED}`,
    );
    const loggers = this.#loggersBeside(new Set(services.map(({ name }) => name)));
    return [...services, ...loggers.map((name) => ({ name, traceCount: 0 }))].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
  }

  /** An origin alone proves nothing: it may be that of our own entities, or outlive what it sent. */
  #loggersBeside(known: Set<string>): string[] {
    const origins = this.db.all<{ name: string; latest: number }>(
      `SELECT body ->> '$.resource."service.name"' AS name, max(key) AS latest FROM origins
       WHERE typeof(name) = 'text' GROUP BY name ORDER BY latest DESC LIMIT ${MAX_LISTED}`,
    );
    return origins.flatMap(({ name, latest }) => {
      if (known.has(name)) return [];
      const key = `${latest} ${name}`;
      if (!this.#hasLogs.has(key)) this.#hasLogs.set(key, this.logs.list({ service: name, limit: 1 }).items.length > 0);
      return this.#hasLogs.get(key) ? name : [];
    });
  }
}
