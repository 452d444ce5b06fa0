import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../../../ui/button.tsx";
import { formatNumber } from "../../../ui/format.ts";

interface SheetProps {
  label: string;
  title: ReactNode;
  tools?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** The frame of what the graph says about one edge, executor or superstep. */
export function Sheet({ label, title, tools, onClose, children }: SheetProps) {
  function close(): void {
    // The focus would be lost with the sheet.
    document.querySelector<HTMLElement>('.react-flow [data-key][tabindex="0"]')?.focus({ preventScroll: true });
    onClose();
  }
  return (
    <section
      aria-label={label}
      className="flex min-h-0 flex-1 flex-col bg-canvas"
      onKeyDown={({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && close()}
    >
      <header className="flex h-9 shrink-0 items-center gap-2 pr-2 pl-3">
        <h2 className="flex min-w-0 flex-1 items-center gap-1.5 font-medium">{title}</h2>
        {tools}
        <IconButton size="sm" icon={X} label="Close details" onClick={close} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <div tabIndex={0} className="wrap-anywhere flex flex-col gap-2.5 overflow-y-auto px-3 pb-3 *:shrink-0">
        {children}
      </div>
    </section>
  );
}

/** One of a list, by default the one at `initial`, and the buttons that page through the list. */
export function usePager<Item>(items: Item[], noun: string, initial = items.length - 1): [Item | undefined, ReactNode] {
  const [paged, setPaged] = useState<number>();
  const index = paged !== undefined && paged < items.length ? paged : initial;
  const turn = (by: number) => setPaged((index + by + items.length) % items.length);
  const pager = items.length > 1 && (
    <div className="flex shrink-0 items-center gap-0.5 text-faint text-xs tabular-nums">
      <IconButton size="sm" icon={ChevronLeft} label={`Previous ${noun}`} onClick={() => turn(-1)} />
      {formatNumber(index + 1)} of {formatNumber(items.length)}
      <IconButton size="sm" icon={ChevronRight} label={`Next ${noun}`} onClick={() => turn(1)} />
    </div>
  );
  return [items[index], pager];
}
