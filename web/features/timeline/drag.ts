import type { PointerEvent } from "react";

const SLOP = 4;

/** Follows the pointer until it is released. A press that hardly moves stays a click, and calls neither function. */
export function drag(
  start: PointerEvent,
  onMove: (event: globalThis.PointerEvent) => void,
  onEnd?: (event: globalThis.PointerEvent) => void,
): void {
  if (start.button !== 0) return;
  const element = start.currentTarget;
  const listening = new AbortController();
  let hasMoved = false;
  const move = (event: globalThis.PointerEvent) => {
    if (!hasMoved && Math.abs(event.clientX - start.clientX) < SLOP) return;
    // With the pointer captured, the release is no click on a row.
    if (!hasMoved) element.setPointerCapture(event.pointerId);
    hasMoved = true;
    onMove(event);
  };
  const end = (event: globalThis.PointerEvent) => {
    listening.abort();
    if (hasMoved) onEnd?.(event);
  };
  addEventListener("pointermove", move, listening);
  addEventListener("pointerup", end, listening);
  addEventListener("pointercancel", end, listening);
}
