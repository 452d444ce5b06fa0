import { ChevronsDownUp, ChevronsUpDown, Footprints, Keyboard, ListFilter, Search } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Category } from "../../../server/trace/row.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { CATEGORIES } from "../../ui/category.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { selectSpan } from "../debug/selected-span.ts";
import { useHotkey } from "../debug/use-hotkey.ts";
import { SHORTCUTS } from "./keys.ts";
import type { TimelineState } from "./use-timeline.ts";

export function Toolbar({ state }: { state: TimelineState }) {
  const { trace, rows, filter, selected, changeFilter } = state;
  const input = useRef<HTMLInputElement>(null);
  const [showsKeys, setShowsKeys] = useState(false);
  useHotkey("/", () => input.current?.select());
  useHotkey("?", () => setShowsKeys(true));

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown" || (event.key === "Escape" && !filter.query)) state.scroller.current?.focus();
    if (event.key !== "Enter") return;
    const found = rows.nodes.filter(({ row }) => state.matches(row));
    const next = found.find(({ index }) => index > (selected?.index ?? -1)) ?? found[0];
    if (next) selectSpan(trace.tree, next);
  }

  return (
    <>
      <label className="flex h-6.5 min-w-0 flex-1 items-center gap-1.5 rounded-md px-1.5 text-faint focus-within:bg-hover hover:bg-hover">
        <Search />
        <input
          ref={input}
          type="search"
          aria-label="Search spans"
          placeholder="Search spans"
          value={filter.query}
          onChange={(event) => changeFilter({ query: event.target.value })}
          onKeyDown={onKeyDown}
          className="min-w-0 flex-1 text-fg text-xs outline-none"
        />
      </label>
      <IconButton
        size="sm"
        icon={Footprints}
        label="Critical path"
        aria-pressed={state.critical !== undefined}
        onClick={state.toggleCritical}
      />
      <Menu trigger={<Button size="sm" variant="ghost" icon={ListFilter} aria-label="Filter and view" />}>
        <Filters state={state} />
        <hr className="my-1" />
        <MenuItem icon={ChevronsUpDown} onSelect={state.expandAll}>
          Expand all
        </MenuItem>
        <MenuItem icon={ChevronsDownUp} onSelect={state.collapseAll}>
          Collapse all
        </MenuItem>
        <MenuItem icon={Keyboard} onSelect={() => setShowsKeys(true)}>
          Keyboard shortcuts
        </MenuItem>
      </Menu>
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </>
  );
}

function Filters({ state: { trace, filter, changeFilter, foldsWaits, setFoldsWaits } }: { state: TimelineState }) {
  const present = new Set(trace.tree.nodes.map(({ row }) => row.category));
  const toggle = (checked: boolean, change: () => void) => ({
    role: "menuitemcheckbox",
    checked,
    onSelect(event: Event) {
      event.preventDefault(); // The menu stays open for the next choice.
      change();
    },
  });
  const kinds = (Object.keys(CATEGORIES) as Category[]).filter((kind) => present.has(kind));
  return (
    <>
      {kinds.map((kind) => {
        const isShown = !filter.hidden.includes(kind);
        const hidden = isShown ? [...filter.hidden, kind] : filter.hidden.filter((other) => other !== kind);
        return (
          <MenuItem key={kind} icon={CATEGORIES[kind].icon} {...toggle(isShown, () => changeFilter({ hidden }))}>
            {CATEGORIES[kind].label} spans
          </MenuItem>
        );
      })}
      <hr className="my-1" />
      <MenuItem {...toggle(filter.errorsOnly, () => changeFilter({ errorsOnly: !filter.errorsOnly }))}>
        Errors only
      </MenuItem>
      <MenuItem {...toggle(foldsWaits, () => setFoldsWaits(!foldsWaits))}>Fold waits for a human</MenuItem>
    </>
  );
}

function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
        {SHORTCUTS.map(([keys, meaning]) => (
          <div key={keys} className="contents">
            <dt className="flex items-start gap-1">
              {keys.split(" ").map((key) => (
                <kbd key={key} className="min-w-5 rounded border bg-sunken px-1 text-center font-sans text-xs/4.5">
                  {key}
                </kbd>
              ))}
            </dt>
            <dd className="text-muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
