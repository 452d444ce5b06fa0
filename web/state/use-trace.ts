import type { SpanRow } from "../../server/trace/row.ts";
import { buildTree, type SpanTree } from "../../server/trace/tree.ts";
import { createLiveHook } from "./live-store.ts";

export interface LiveTrace {
  /** In order of arrival. A row keeps its identity until its span changes. */
  rows: SpanRow[];
  tree: SpanTree;
  /** The stored spans have not all arrived yet. */
  isLoading: boolean;
}

/** `useTrace(traceId)`: a trace, kept current. */
export const useTrace = createLiveHook<LiveTrace>("trace", () => {
  const byId = new Map<string, SpanRow>();
  let cursor = 0;
  let isLoading = true;
  return {
    cursor: () => cursor,
    size: () => byId.size,
    receive(message) {
      if (message.type !== "spans") return false;
      for (const row of message.rows) byId.set(row.id, row);
      cursor = message.cursor;
      if (!message.more) isLoading = false;
      return !message.more;
    },
    snapshot() {
      const rows = [...byId.values()];
      return { rows, tree: buildTree(rows), isLoading };
    },
  };
});
