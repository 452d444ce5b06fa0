import type { Page } from "../protocol/run.ts";

export interface PageOptions {
  /** The id of the last item of the previous page. */
  before?: string;
  limit: number;
}

/** Takes the rows of a query that asked for one more than the limit. */
export function toPage<Row, Item>(rows: Row[], limit: number, toItem: (row: Row) => Item): Page<Item> {
  return { items: rows.slice(0, limit).map(toItem), hasMore: rows.length > limit };
}
