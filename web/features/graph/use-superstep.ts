import { useEffect, useState } from "react";
import { setParams, useParam } from "../../state/url.ts";

/** Browsers ignore a page that changes its address too often, as a dragged slider would. */
const SETTLE_MS = 200;

/** The superstep that is shown, which is kept in the URL. Undefined is the latest state. */
export function useSuperstep(): [number | undefined, (step: number | undefined) => void] {
  const param = Number.parseInt(useParam("superstep") ?? "", 10);
  const [moved, setMoved] = useState<{ step?: number }>();
  useEffect(() => {
    if (!moved) return;
    const timer = setTimeout(() => {
      setParams({ superstep: moved.step?.toString() });
      setMoved(undefined);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [moved]);
  return [moved ? moved.step : param >= 0 ? param : undefined, (step) => setMoved({ step })];
}
