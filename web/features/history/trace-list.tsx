import type { ReactNode } from "react";
import type { TraceFilter, TraceListing } from "../../../server/trace/history.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { EndlessList } from "./endless-list.tsx";
import { IndexNotice } from "./filters.tsx";
import { useTraceList } from "./queries.ts";
import { ROW_HEIGHT } from "./trace-row.tsx";

interface TraceListProps {
  filter: TraceFilter;
  /** A trace to leave out. */
  except?: string;
  empty: ReactNode;
  /** Renders a `TraceRow`. */
  children(trace: TraceListing): ReactNode;
}

/** The traces that match a filter, the latest first and kept current. It fills a flex column. */
export function TraceList({ filter, except, empty, children }: TraceListProps) {
  const query = useTraceList(filter);
  if (!query.data) return <QueryFallback query={query} />;
  const items = query.data.items.filter(({ traceId }) => traceId !== except);
  return (
    <>
      <IndexNotice behind={query.data.behind} />
      {items.length === 0 ? (
        empty
      ) : (
        <EndlessList label="Traces" items={items} rowHeight={ROW_HEIGHT} keyOf={({ traceId }) => traceId} query={query}>
          {children}
        </EndlessList>
      )}
    </>
  );
}
