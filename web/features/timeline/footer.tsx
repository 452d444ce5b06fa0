import { useStore } from "zustand";
import { select } from "../../state/selection.ts";
import { Button } from "../../ui/button.tsx";
import { formatCount, formatNumber } from "../../ui/format.ts";
import type { TimelineState } from "./use-timeline.ts";
import { isSearch } from "./visible-rows.ts";

/** With this many rows, those in view are a small part of the axis. */
const MANY_ROWS = 100;

/** Says what the filter and the zoom keep out of sight, and brings it back. */
export function Footer({ state }: { state: TimelineState }) {
  const { rows, filter, viewport, changeFilter, critical } = state;
  const isZoomed = useStore(viewport.zoom, ({ shown }) => shown !== undefined);
  const hasManyRows = rows.nodes.length > MANY_ROWS;
  const isFiltered = rows.hiddenCount > 0 || isSearch(filter);
  if (!isFiltered && !isZoomed && !hasManyRows && !critical) return null;

  const note = isSearch(filter)
    ? `${formatNumber(rows.matchCount)} ${rows.matchCount === 1 ? "span matches" : "spans match"}`
    : `${formatCount(rows.hiddenCount, filter.hidden.length === 1 ? `${filter.hidden[0]} span` : "span")} folded away`;
  const unfilter = () => changeFilter(isSearch(filter) ? { query: "", errorsOnly: false } : { hidden: [] });
  const action = (label: string, onClick: () => void) => (
    <Button size="sm" variant="ghost" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <div className="flex min-h-7 shrink-0 flex-wrap items-center border-t pr-1 pl-3 text-faint text-xs">
      {isFiltered && <span className="pr-1">{note}</span>}
      {isFiltered && action(isSearch(filter) ? "Clear" : "Show", unfilter)}
      <span className="flex-1" />
      {critical && <span className="pr-2">Solid: the critical path</span>}
      {critical && state.selected && action("Explain", () => select(undefined))}
      {hasManyRows && action("Zoom to these rows", state.zoomToRowsInView)}
      {isZoomed && action("Reset zoom", () => viewport.reset())}
    </div>
  );
}
