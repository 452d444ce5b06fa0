import { type RefObject, useLayoutEffect, useRef } from "react";

/** Keeps the newest rows of a running trace in view, unless `isHeld` or the user scrolls up. Returns the scroll handler. */
export function useFollowEnd(
  scroller: RefObject<HTMLElement | null>,
  rowCount: number,
  isRunning: boolean,
  isHeld: boolean,
): () => void {
  const state = useRef({ isAtEnd: true, top: 0, wasRunning: false }).current;

  // biome-ignore lint/correctness/useExhaustiveDependencies: more rows move the end
  useLayoutEffect(() => {
    const element = scroller.current;
    // A trace's last rows may arrive together with its end.
    if (element && state.isAtEnd && !isHeld && (isRunning || state.wasRunning)) {
      element.scrollTop = element.scrollHeight;
      // The browser tells of a scroll a frame late, and that frame would show no rows.
      if (element.scrollTop !== state.top) queueMicrotask(() => element.dispatchEvent(new Event("scroll")));
    }
    state.wasRunning = isRunning;
  }, [rowCount, isRunning]);

  return () => {
    const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    state.isAtEnd = scrollTop + clientHeight >= scrollHeight - 2 || (state.isAtEnd && scrollTop >= state.top);
    state.top = scrollTop;
  };
}
