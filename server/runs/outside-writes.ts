import type { Store } from "../store/store.ts";
import type { Feed } from "./feed.ts";

const CHECK_MS = 1000;

/** Tells open tabs of what commands store beside the server, until the returned function is called. */
export function announceOutsideWrites(store: Store, feed: Feed): () => void {
  let seen = store.outsideVersion();
  const timer = setInterval(() => {
    try {
      const version = store.outsideVersion();
      if (version === seen) return;
      seen = version;
      for (const resource of ["traces", "logs", "metrics", "conversations"] as const) feed.announce(resource);
    } catch {
      // A damaged file is reported by the requests that read it.
    }
  }, CHECK_MS).unref();
  return () => clearInterval(timer);
}
