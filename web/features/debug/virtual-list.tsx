import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";

const ROW_HEIGHT = 26;

interface VirtualListProps {
  label: string;
  count: number;
  /** -1 for none. */
  selected: number;
  onSelect(index: number): void;
  children(index: number): ReactNode;
}

/** A list of any length to pick one line from. Only the lines in view are rendered. */
export function VirtualList({ label, count, selected, onSelect, children }: VirtualListProps) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();
  useEffect(() => {
    if (selected >= 0) virtualizer.scrollToIndex(selected);
  }, [selected, virtualizer]);

  function onKeyDown(event: KeyboardEvent) {
    const wanted = { ArrowDown: selected + 1, ArrowUp: selected - 1, Home: 0, End: count - 1 }[event.key];
    if (wanted === undefined || count === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, wanted));
    onSelect(index);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label={label}
      aria-activedescendant={items.some(({ index }) => index === selected) ? `${id}${selected}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="h-full min-h-0 overflow-y-auto"
    >
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys
          <div
            key={index}
            role="option"
            id={`${id}${index}`}
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            onClick={() => onSelect(index)}
            style={{ top: start, height: ROW_HEIGHT }}
            className={clsx(
              "absolute inset-x-0 flex cursor-default items-center gap-2 px-3 text-xs",
              index === selected ? "bg-selected" : "hover:bg-hover",
            )}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
