// Most schemas, conditions and handlers are synchronous, and a promise costs more than they do while
// AsyncLocalStorage is on. So the runtime makes one only when user code does.

export type MaybeAsync<T> = T | Promise<T>;

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

export function andThen<T, U>(value: MaybeAsync<T>, next: (value: T) => MaybeAsync<U>): MaybeAsync<U> {
  return isPromise(value) ? Promise.resolve(value as Promise<T>).then(next) : next(value as T);
}

/** Like `work().then(onValue, onError)`. */
export function attempt<T, U>(
  work: () => MaybeAsync<T>,
  onValue: (value: T) => MaybeAsync<U>,
  onError: (error: unknown) => MaybeAsync<U>,
): MaybeAsync<U> {
  let value: MaybeAsync<T>;
  try {
    value = work();
  } catch (error) {
    return onError(error);
  }
  return isPromise(value) ? Promise.resolve(value as Promise<T>).then(onValue, onError) : onValue(value as T);
}

/** A rejection that comes while nobody waits for it must not end the process. */
export function handled<T>(value: MaybeAsync<T>): MaybeAsync<T> {
  if (!isPromise(value)) return value;
  // Query builders do their work each time that `then` is called.
  const promise = Promise.resolve(value as Promise<T>);
  promise.catch(() => {});
  return promise;
}

export function mapAll<T, U>(items: readonly T[], work: (item: T) => MaybeAsync<U>): MaybeAsync<U[]> {
  if (items.length === 1) return andThen(work(items[0]), (result) => [result]);
  const results = items.map((item) => handled(work(item)));
  return results.some(isPromise) ? Promise.all(results) : (results as U[]);
}
