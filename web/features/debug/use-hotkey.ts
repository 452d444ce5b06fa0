import { useEffect, useEffectEvent } from "react";

/** A single key that works anywhere on the page, except where it would be typed. */
export function useHotkey(key: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key?.toLowerCase() !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest("input, textarea, select, [contenteditable], [role=dialog], [role=menu]"))
      return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
