import { useCallback, useState } from "react";
import type { Size } from "./geometry.ts";

/** An element's size, once it has one, and the ref that measures it. */
export function useSize() {
  const [size, setSize] = useState<Size>();
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      if (width > 0 && height > 0) setSize({ width, height });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, ref] as const;
}
