import { setMaxListeners } from "node:events";
import { attempt, handled, isPromise, type MaybeAsync } from "./maybe-async.ts";

const waiting = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns what stops the listening. A run's signal has one real listener, since adding and removing them is slow. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = waiting.get(signal) ?? listenTo(signal);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function listenTo(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  waiting.set(signal, listeners);
  signal.addEventListener("abort", () => {
    for (const listener of listeners) listener();
  });
  return listeners;
}

/** Rejects as soon as `signal` aborts, even if the work ignores it. */
export function abortable<T>(signal: AbortSignal, work: () => T | PromiseLike<T>): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    signal.throwIfAborted();
    const stopListening = onAbort(signal, () => reject(signal.reason));
    attempt(
      work as () => MaybeAsync<T>,
      (value) => {
        stopListening();
        resolve(value);
      },
      (error) => {
        stopListening();
        reject(error);
      },
    );
  });
}

/** As `abortable`, but work that is done at once makes no promise. */
export function untilAborted<T>(signal: AbortSignal, work: () => MaybeAsync<T>): MaybeAsync<T> {
  signal.throwIfAborted();
  const result = handled(work());
  return isPromise(result) ? abortable(signal, () => result as Promise<T>) : result;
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
