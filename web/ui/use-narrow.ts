import { useSyncExternalStore } from "react";

export const narrow = matchMedia("(width < 48rem)");

function subscribe(onChange: () => void) {
  narrow.addEventListener("change", onChange);
  return () => narrow.removeEventListener("change", onChange);
}

/** True below Tailwind's `md` breakpoint, where only one column fits. */
export const useNarrow = (): boolean => useSyncExternalStore(subscribe, () => narrow.matches);
