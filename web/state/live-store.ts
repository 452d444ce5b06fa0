import { useCallback, useSyncExternalStore } from "react";
import type { LiveMessage } from "../../server/trace/live.ts";
import { follow, type Topic } from "../api/socket.ts";

/** Gathers the messages of one run or trace. */
export interface Fold<Snapshot> {
  cursor(): number;
  /** How many spans or events it holds. */
  size(): number;
  /** Cheap, as it runs for each message. True when there is something new to show. */
  receive(message: LiveMessage): boolean;
  /** Runs at most once per frame. */
  snapshot(): Snapshot;
  /** Nothing more can come. */
  isFinal?(): boolean;
}

/** A value outlives its last reader by this long, so that switching tabs or selection loads nothing again. */
const LINGER_MS = 10_000;
/** After an update of something large, rest this many times as long as it took, so typing stays smooth. */
const REST_FACTOR = 3;
const MAX_REST_MS = 1000;
const LARGE = 1000;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** One followed run or trace, shared by all its readers. */
class LiveValue<Snapshot> {
  snapshot: Snapshot;
  private readers = new Set<() => void>();
  private unfollow?: () => void;
  private expiry?: ReturnType<typeof setTimeout>;
  private isStale = false;
  private isBusy = false;

  constructor(
    private topic: Topic,
    private id: string,
    private fold: Fold<Snapshot>,
    private forget: () => void,
  ) {
    this.snapshot = fold.snapshot();
    this.linger();
  }

  subscribe(reader: () => void): () => void {
    const { topic, id, fold } = this;
    clearTimeout(this.expiry);
    this.readers.add(reader);
    if (!fold.isFinal?.()) {
      const receive = (message: LiveMessage) => fold.receive(message) && this.schedule();
      this.unfollow ??= follow({ topic, id, cursor: fold.cursor, receive });
    }
    return () => {
      this.readers.delete(reader);
      if (this.readers.size === 0) this.linger();
    };
  }

  private linger(): void {
    this.expiry = setTimeout(() => {
      this.unfollow?.();
      this.forget();
    }, LINGER_MS);
  }

  /** News renders at once, in time for the next frame. What comes before that frame waits for it. */
  private async schedule(): Promise<void> {
    this.isStale = true;
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      if (this.fold.size() < LARGE) this.publish(this.take());
      else await this.publishGently();
    } finally {
      requestAnimationFrame(() => {
        this.isBusy = false;
        if (this.isStale) this.schedule();
      });
    }
  }

  /** Folding, rendering and painting get a task each, so that input has its turn between them. */
  private async publishGently(): Promise<void> {
    await sleep(0);
    const startMs = performance.now();
    const snapshot = this.take();
    await sleep(0);
    this.publish(snapshot);
    // React renders the readers in a microtask that is queued before this one, so their cost counts too.
    await Promise.resolve();
    await sleep(Math.min((performance.now() - startMs) * REST_FACTOR, MAX_REST_MS));
  }

  private take(): Snapshot {
    this.isStale = false;
    return this.fold.snapshot();
  }

  private publish(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    if (this.fold.isFinal?.()) this.unfollow?.();
    for (const reader of this.readers) reader();
  }
}

/** Makes the hook that reads a topic. `seed` counts only for the first reader of an id. */
export function createLiveHook<Snapshot, Seed = never>(topic: Topic, createFold: (seed?: Seed) => Fold<Snapshot>) {
  const values = new Map<string, LiveValue<Snapshot>>();
  const nothing = { ...createFold().snapshot(), isLoading: false };

  function liveValue(id: string, seed?: Seed): LiveValue<Snapshot> {
    const value = values.get(id) ?? new LiveValue(topic, id, createFold(seed), () => values.delete(id));
    values.set(id, value);
    return value;
  }

  // biome-ignore lint/correctness/noComponentHookFactories: it is called once per topic, at module level
  function useLive(id: string | undefined, seed?: Seed): Snapshot {
    const subscribe = useCallback((reader: () => void) => (id ? liveValue(id).subscribe(reader) : () => {}), [id]);
    return useSyncExternalStore(subscribe, () => (id ? liveValue(id, seed).snapshot : nothing));
  }

  /** Starts to follow an id that is about to be shown, so that its first news travels while the page renders. */
  const preload = (id: string): void => liveValue(id).subscribe(() => {})();
  return Object.assign(useLive, { preload });
}
