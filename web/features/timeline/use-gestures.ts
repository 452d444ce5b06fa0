import { type PointerEvent, type RefObject, useEffect } from "react";
import { drag } from "./drag.ts";
import { shareAt, type Viewport } from "./viewport.ts";

/** Ctrl and the wheel, or a pinch, zooms. A sideways wheel pans, and so does a drag that starts with the result. */
export function useGestures(area: RefObject<HTMLElement | null>, viewport: Viewport) {
  const trackOf = () => area.current?.querySelector("canvas") as HTMLCanvasElement;

  // biome-ignore lint/correctness/useExhaustiveDependencies: `trackOf` reads only the ref
  useEffect(() => {
    const element = area.current;
    const onWheel = (event: WheelEvent) => {
      const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
      if (event.ctrlKey || event.metaKey) {
        const steps = Math.max(-40, Math.min(40, event.deltaY));
        viewport.zoomBy(Math.exp(-steps / 100), shareAt(event.clientX, trackOf()));
      } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
        viewport.panBy(sideways / trackOf().clientWidth);
      } else return;
      event.preventDefault();
    };
    // React's wheel listeners are passive, and could not keep the page from zooming.
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, [area, viewport]);

  return (start: PointerEvent) => {
    const { left, right, width } = trackOf().getBoundingClientRect();
    if (start.clientX < left || start.clientX > right) return;
    const { from, to } = viewport.frame();
    drag(start, ({ clientX }) => viewport.show(from + ((start.clientX - clientX) / width) * (to - from), to - from));
  };
}
