import { setMaxListeners } from "node:events";

/** Rejects as soon as `signal` aborts, even if the work ignores it. */
export function abortable<T>(signal: AbortSignal, work: () => T | PromiseLike<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    signal.throwIfAborted();
    const onAbort = () => reject(signal.reason);
    signal.addEventListener("abort", onAbort, { once: true });
    (async () => work())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** A timeout also aborts, but it is a failure. */
export const isCancellation = (error: unknown): boolean => (error as Error | undefined)?.name === "AbortError";

/**
 * Gives the work a signal of its own that follows the caller's, and that also aborts when the work fails,
 * so that nothing which it started keeps running.
 */
export async function withOwnSignal<T>(
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const own = new AbortController();
  // Every parallel tool and executor listens to it.
  setMaxListeners(0, own.signal);
  const follow = () => own.abort(outer?.reason);
  outer?.addEventListener("abort", follow, { once: true });
  try {
    return await work(own.signal);
  } catch (error) {
    own.abort();
    throw error;
  } finally {
    outer?.removeEventListener("abort", follow);
  }
}
