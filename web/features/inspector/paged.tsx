import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { formatNumber } from "../../ui/format.ts";

interface PagedProps<Item> {
  items: readonly Item[];
  size?: number;
  /** The items must keep their order. */
  children(item: Item, index: number): ReactNode;
}

/** The start of a list of any length, and a button that says how much more there is. */
export function Paged<Item>({ items, size = 50, children }: PagedProps<Item>) {
  const [count, setCount] = useState(size);
  const rest = items.length - count;
  return (
    <>
      {items.slice(0, count).map(children)}
      {rest > 0 && (
        <Button size="sm" variant="ghost" className="self-start" onClick={() => setCount(count * 2 + 20)}>
          Show more ({formatNumber(rest)} left)
        </Button>
      )}
    </>
  );
}
