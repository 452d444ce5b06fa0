import { Search } from "lucide-react";
import { Suspense, useEffect } from "react";
import { create } from "zustand";
import { IconButton } from "../../ui/button.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";
import type { PageLink } from "../rail/rail.tsx";

const Palette = lazyNamed(() => import("./palette.tsx"), "Palette");
const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl+K";

const useIsOpen = create<boolean>(() => false);

export const PaletteButton = () => (
  <IconButton icon={Search} label={`Search and go to (${SHORTCUT})`} onClick={() => useIsOpen.setState(true)} />
);

/** Listens for the shortcut. The palette itself is loaded when it is first opened. */
export function PaletteHost({ links }: { links: PageLink[] }) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key?.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey)
        return;
      event.preventDefault();
      useIsOpen.setState((isOpen) => !isOpen);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  if (!useIsOpen()) return null;
  return (
    <Suspense>
      <Palette links={links} onClose={() => useIsOpen.setState(false)} />
    </Suspense>
  );
}
