import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { formatNumber } from "../../ui/format.ts";

const SHOWN = 100;
const MORE = 500;

/** The end of a list that may run to thousands, with a way to the rest. */
export function Latest<Item>({ items, children }: { items: Item[]; children: (item: Item) => ReactNode }) {
  const [count, setCount] = useState(SHOWN);
  const hidden = items.length - count;
  return (
    <>
      {hidden > 0 && (
        <Button size="sm" className="my-1 self-start" onClick={() => setCount(count + MORE)}>
          Show earlier ({formatNumber(hidden)} more)
        </Button>
      )}
      {items.slice(-count).map(children)}
    </>
  );
}
