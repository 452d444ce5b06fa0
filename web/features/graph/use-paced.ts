import { useEffect, useRef, useState } from "react";

/** The value, but changing at most once per interval. The last change always arrives. */
export function usePaced<Value>(value: Value, intervalMs: number): Value {
  const [paced, setPaced] = useState(value);
  const dueMs = useRef(0);
  useEffect(() => {
    if (Object.is(value, paced)) return;
    const timer = setTimeout(() => {
      dueMs.current = performance.now() + intervalMs;
      setPaced(value);
    }, dueMs.current - performance.now());
    return () => clearTimeout(timer);
  }, [value, paced, intervalMs]);
  return paced;
}

/** Reading a run takes time in proportion to its length, so a long one is read less often. */
export const paceFor = (spansAndEvents: number): number => 60 + spansAndEvents / 100;
