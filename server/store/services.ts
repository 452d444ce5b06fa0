import type { ServiceSummary } from "../protocol/telemetry.ts";
import type { Database } from "./database.ts";

const MAX_LISTED = 200;

/** The other apps whose telemetry is stored. A trace is listed under each one that has a span in it. */
export class ServiceList {
  constructor(private readonly db: Database) {}

  /** By name. */
  list(): ServiceSummary[] {
    return this.db.all(
      `SELECT service AS name, sum(traces) AS traceCount FROM (
         SELECT service, count(*) AS traces FROM trace_services GROUP BY service
         UNION ALL SELECT DISTINCT service, 0 FROM metric_series
       ) GROUP BY service ORDER BY service LIMIT ${MAX_LISTED}`,
    );
  }
}
