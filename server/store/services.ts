import type { Page } from "../protocol/run.ts";
import type { ServiceSummary } from "../protocol/telemetry.ts";
import type { TraceSummary } from "../trace/summary.ts";
import type { Database } from "./database.ts";
import { toPage } from "./page.ts";
import type { Traces } from "./traces.ts";

const MAX_LISTED = 200;

/** The other apps whose telemetry is stored. A trace is listed under each one that has a span in it. */
export class ServiceList {
  constructor(
    private readonly db: Database,
    private readonly allTraces: Traces,
  ) {}

  /** By name. */
  list(): ServiceSummary[] {
    return this.db.all(
      `SELECT service AS name, sum(traces) AS traceCount FROM (
         SELECT service, count(*) AS traces FROM trace_services GROUP BY service
         UNION ALL SELECT DISTINCT service, 0 FROM metric_series
       ) GROUP BY service ORDER BY service LIMIT ${MAX_LISTED}`,
    );
  }

  /** The last to arrive first. */
  traces(service: string, limit: number): Page<TraceSummary> {
    const sql = `SELECT id FROM trace_services s JOIN traces ON key = trace_key WHERE s.service = ? ORDER BY trace_key DESC LIMIT ?`;
    return toPage(
      this.db.all<{ id: string }>(sql, service, limit + 1),
      limit,
      ({ id }) => this.allTraces.summary(id) as TraceSummary,
    );
  }
}
