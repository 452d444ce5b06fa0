import type { HrTime } from "@opentelemetry/api";

const MAX_DRIFT_MS = 50;
let originMs = performance.timeOrigin;

/** Unix milliseconds with a fraction. The SDK starts spans on whole milliseconds, which loses the order of quick steps. */
export function nowMs(): number {
  const elapsedMs = performance.now();
  // The monotonic clock stands still while a laptop sleeps.
  if (Math.abs(Date.now() - originMs - elapsedMs) > MAX_DRIFT_MS) originMs = Date.now() - elapsedMs;
  return originMs + elapsedMs;
}

export const toHrTime = (ms: number): HrTime => [Math.floor(ms / 1000), Math.floor((ms % 1000) * 1e6)];
