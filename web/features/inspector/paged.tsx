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
  return (
    <>
      {items.slice(0, count).map(children)}
      <ShowMore rest={items.length - count} onClick={() => setCount(count * 2 + 20)} />
    </>
  );
}

export const ShowMore = ({ rest, onClick }: { rest: number; onClick(): void }) =>
  rest > 0 && (
    <Button size="sm" variant="ghost" className="self-start" onClick={onClick}>
      Show more ({formatNumber(rest)} left)
    </Button>
  );
