import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

const LOAD_AHEAD = 10;

interface EndlessListProps<Item> {
  label: string;
  items: Item[];
  rowHeight: number;
  keyOf(item: Item): string | number;
  query: { hasNextPage: boolean; isFetching: boolean; isError: boolean; fetchNextPage(): unknown };
  children(item: Item): ReactNode;
}

/** Renders only the rows in view, and loads the next page before the end is reached. */
export function EndlessList<Item>({ label, items, rowHeight, keyOf, query, children }: EndlessListProps<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  const rows = virtualizer.getVirtualItems();
  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  const wantsMore = hasNextPage && !isFetching && !isError && (rows.at(-1)?.index ?? 0) >= items.length - LOAD_AHEAD;
  useEffect(() => {
    if (wantsMore) fetchNextPage();
  }, [wantsMore, fetchNextPage]);

  return (
    <div ref={scroller} className="@container h-full min-h-0 flex-1 overflow-y-auto">
      <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ index, start }) => (
          <li
            key={keyOf(items[index])}
            aria-posinset={index + 1}
            aria-setsize={hasNextPage ? -1 : items.length}
            className="absolute inset-x-0"
            style={{ top: start, height: rowHeight }}
          >
            {children(items[index])}
          </li>
        ))}
      </ul>
    </div>
  );
}
