import type { Origin } from "../trace/span.ts";

/** Reading one record means parsing its batch. */
export const BATCH_SIZE = 100;

/** Splits records, in their order, into stretches of one origin. One that `standsAlone` is a batch by itself. */
export function toBatches<T extends { origin: Origin }>(records: T[], standsAlone: (record: T) => boolean): T[][] {
  const batches: T[][] = [];
  let growing: T[] | undefined;
  for (const record of records) {
    if (standsAlone(record)) {
      batches.push([record]);
      growing = undefined;
    } else if (growing && growing[0].origin === record.origin && growing.length < BATCH_SIZE) growing.push(record);
    else {
      growing = [record];
      batches.push(growing);
    }
  }
  return batches;
}

/** A trace as the tables of its spans and log records know it. */
export interface TraceRef {
  key: number;
  id: string;
  scope: string;
}

/** Whose telemetry a batch is. No ids for what other apps send. */
export interface Owner {
  entityId?: string;
  runId?: string;
  conversationId?: string;
  /** Shared by the slices of one request, to count its equal log records. */
  seenLogs?: Map<string, number>;
}

/** `runId` is null for what other apps sent. */
export interface Selection {
  runId?: string | null;
  spanIds?: string[];
}
