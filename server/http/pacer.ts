import { setImmediate as breathe } from "node:timers/promises";

const SLICE_MS = 10;

/** For a long read. Awaiting the returned function lets other requests in, whenever it has been a while. */
export function pacer(): () => Promise<void> {
  let sinceMs = performance.now();
  return async () => {
    if (performance.now() - sinceMs < SLICE_MS) return;
    await breathe();
    sinceMs = performance.now();
  };
}
