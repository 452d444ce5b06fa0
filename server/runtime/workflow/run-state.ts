import { type Area, type Change, type CheckpointBody, foldArea, type SavedRequest } from "../../protocol/checkpoint.ts";
import { decode, encode } from "../../protocol/codec.ts";
import type { Json } from "../../protocol/json.ts";
import { type Envelope, toSaved } from "./envelope.ts";
import { pushTo } from "./graph.ts";
import { Ledger } from "./ledger.ts";
import { freeze } from "./state.ts";

/** All that a run knows between two supersteps, and so all that a checkpoint holds. */
export class RunState {
  queue: Envelope[];
  readonly shared: Ledger<unknown>;
  readonly own: Ledger<unknown>;
  readonly requests: Ledger<SavedRequest>;
  readonly #buffered: Ledger<Envelope>;
  /** The keys in `#buffered`, by the fan-in's target and then by source. */
  readonly #waiting = new Map<string, Map<string, string[]>>();
  /** By a fan-in's list of sources, so that a wide one is not searched again for each message. */
  readonly #awaited = new Map<string[], Set<string>>();
  #lastKey = 0;

  constructor(
    public superstep = 0,
    saved?: CheckpointBody,
  ) {
    const entries = <Value>(area: Area) => (saved ? [...foldArea<Value>(saved, area)] : []);
    const values = (area: Area) =>
      entries<Json>(area).map(([key, json]): [string, unknown] => [key, freeze(decode(json))]);
    this.queue = [...(saved?.queue ?? [])];
    this.shared = new Ledger("state", encode, values("state"));
    this.own = new Ledger("executorState", encode, values("executorState"));
    this.requests = new Ledger("requests", (request) => request as unknown as Json, entries<SavedRequest>("requests"));
    this.#buffered = new Ledger("buffered", toSaved, entries<Envelope>("buffered"));
    for (const [key, envelope] of this.#buffered.values) this.#index(key, envelope);
  }

  /** Keeps a message at a fan-in. */
  buffer(envelope: Envelope, sources: string[], target: string): void {
    this.awaited(sources, target).delete(envelope.source);
    const key = String(this.#lastKey + 1);
    const addressed = { ...envelope, target };
    this.#buffered.set(key, addressed);
    this.#index(key, addressed);
  }

  /** Those of a fan-in's sources that have no message waiting. */
  awaited(sources: string[], target: string): Set<string> {
    const waiting = this.#waiting.get(target);
    const awaited = this.#awaited.get(sources) ?? new Set(sources.filter((source) => !waiting?.has(source)));
    this.#awaited.set(sources, awaited);
    return awaited;
  }

  /** Empties a fan-in: by source, then by arrival. */
  release(sources: string[], target: string): Envelope[] {
    const waiting = this.#waiting.get(target);
    const keys = sources.flatMap((source) => waiting?.get(source) ?? []);
    const envelopes = keys.map((key) => this.#buffered.values.get(key) as Envelope);
    for (const source of sources) waiting?.delete(source);
    for (const key of keys) this.#buffered.delete(key);
    this.#awaited.delete(sources);
    return envelopes;
  }

  changes(): Change[] {
    return this.#ledgers.flatMap((ledger) => ledger.changes());
  }

  markSaved(): void {
    for (const ledger of this.#ledgers) ledger.markSaved();
  }

  get #ledgers() {
    return [this.shared, this.own, this.requests, this.#buffered];
  }

  #index(key: string, { source, target = "" }: Envelope): void {
    this.#lastKey = Math.max(this.#lastKey, Number(key));
    const waiting = this.#waiting.get(target) ?? new Map();
    this.#waiting.set(target, waiting);
    pushTo(waiting, source, key);
  }
}
