import { type ExportStatus, ITEM_NAMES } from "../protocol/telemetry.ts";
import { addressOf, type Destination, type Env, positiveOf } from "./destinations.ts";
import { createSender, type Delivery, type Sender } from "./exporters.ts";
import { explainFailure, verdictOn } from "./verdict.ts";

const MAX_QUEUE_BYTES = 64 * 2 ** 20;
/** Well under the 4 MiB that a gRPC server takes by default. */
const MAX_BATCH_BYTES = 2 ** 20;
const MAX_BACKOFF_MS = 15_000;
const MAX_RETRY_AFTER_MS = 600_000;
const FLUSH_DEADLINE_MS = 3000;

interface Entry {
  /** A span, a log record, or one collection of metrics. */
  item: unknown;
  bytes: number;
  count: number;
}

/** One signal on its way to one destination: bounded, batched, retried, and never in the caller's way. */
export class ExportQueue {
  readonly status: ExportStatus;
  /** Rejects when the exporter cannot be loaded. */
  readonly ready: Promise<Sender>;
  readonly #entries: Entry[] = [];
  readonly #limits: { delayMs: number; batchSize: number; queueSize: number };
  #bytes = 0;
  #failures = 0;
  #timer?: NodeJS.Timeout;
  #draining?: Promise<void>;
  #isClosed = false;

  constructor(
    readonly destination: Destination,
    env: Env,
    private readonly onChange: (status: ExportStatus) => void,
  ) {
    const { signal, protocol } = destination;
    const endpoint = addressOf(destination);
    this.status = { signal, protocol, endpoint, state: "idle", sent: 0, queued: 0, dropped: 0 };
    const setting = (name: string) => positiveOf(env, `OTEL_${signal === "logs" ? "BLRP" : "BSP"}_${name}`);
    this.#limits =
      signal === "metrics"
        ? { delayMs: 0, batchSize: 1, queueSize: 1000 }
        : {
            delayMs: setting("SCHEDULE_DELAY") ?? 1000,
            batchSize: setting("MAX_EXPORT_BATCH_SIZE") ?? 512,
            queueSize: setting("MAX_QUEUE_SIZE") ?? 100_000,
          };
    this.ready = createSender(destination, env);
    // Whoever does not wait for it hears of the failure with the first batch.
    this.ready.catch(() => {});
  }

  add(item: unknown, bytes: number, count = 1): void {
    if (this.#isClosed) return;
    const { queueSize, batchSize, delayMs } = this.#limits;
    if (this.#entries.length >= queueSize || this.#bytes + bytes > MAX_QUEUE_BYTES) {
      this.status.dropped += count;
      // A backend's own error says more than its consequence.
      if (this.#failures === 0) this.#report("failing", "The queue is full: the backend does not keep up.");
      return;
    }
    this.#entries.push({ item, bytes, count });
    this.#bytes += bytes;
    this.status.queued += count;
    if (this.#draining) return;
    if (this.#entries.length === batchSize && this.#failures === 0) this.#schedule(0);
    else if (!this.#timer) this.#schedule(delayMs);
  }

  /** Tries once to send all that waits, and gives up at the deadline. */
  async flush(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise((resolve) => {
      timer = setTimeout(resolve, FLUSH_DEADLINE_MS);
    });
    await Promise.race([Promise.resolve(this.#draining).then(() => this.#drain()), deadline]);
    clearTimeout(timer);
  }

  async close(): Promise<void> {
    await this.flush();
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.ready.then((sender) => sender.close()).catch(() => {});
  }

  #schedule(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drain(), delayMs).unref();
  }

  #drain(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#draining ??= this.#sendWaiting().then((retryInMs) => {
      this.#draining = undefined;
      if (this.#entries.length > 0 && !this.#isClosed) this.#schedule(retryInMs ?? this.#limits.delayMs);
    });
    return this.#draining;
  }

  /** Sends what waits now; later items gather into full batches. Returns the wait if it has to stop early. */
  async #sendWaiting(): Promise<number | undefined> {
    const { batchSize } = this.#limits;
    let size = batchSize;
    for (let left = this.#entries.length; (left > 0 || this.#entries.length >= batchSize) && !this.#isClosed; ) {
      const batch = this.#peek(size);
      const delivery = await this.#send(batch);
      const verdict = delivery.error && verdictOn(delivery, this.destination);
      if (verdict === "retry") {
        this.#report("retrying", explainFailure(delivery, this.destination));
        const backoffMs = Math.min(500 * 2 ** this.#failures++, MAX_BACKOFF_MS) * (0.8 + 0.4 * Math.random());
        return Math.max(Math.min(delivery.retryInMs ?? 0, MAX_RETRY_AFTER_MS), backoffMs);
      }
      if (verdict === "too large" && batch.length > 1) {
        size = Math.ceil(batch.length / 2);
        continue;
      }
      size = Math.min(size * 2, batchSize);
      left -= batch.length;
      const count = this.#remove(batch);
      if (!verdict) this.#accept(count, delivery);
      else if (verdict === "unsupported") this.#report("unsupported");
      else {
        this.status.dropped += count;
        const hint = verdict === "too large" ? "One item was too large for the backend. " : "";
        this.#report("failing", hint + explainFailure(delivery, this.destination));
      }
    }
    return undefined;
  }

  #peek(size: number): Entry[] {
    let bytes = 0;
    return this.#entries.slice(0, size).filter((entry, index) => {
      bytes += entry.bytes;
      return index === 0 || bytes <= MAX_BATCH_BYTES;
    });
  }

  #send(batch: Entry[]): Promise<Delivery> {
    const items = batch.map(({ item }) => item);
    const payload = this.destination.signal === "metrics" ? items[0] : items;
    return this.ready.then(
      (sender) => sender.send(payload),
      (error) => ({ error }),
    );
  }

  #remove(batch: Entry[]): number {
    let count = 0;
    for (const entry of this.#entries.splice(0, batch.length)) {
      this.#bytes -= entry.bytes;
      count += entry.count;
    }
    this.status.queued -= count;
    this.#failures = 0;
    return count;
  }

  #accept(count: number, { partialSuccess }: Delivery): void {
    const { rejectedSpans, rejectedDataPoints, rejectedLogRecords, errorMessage } = partialSuccess ?? {};
    const rejected = Math.min(count, Number(rejectedSpans ?? rejectedDataPoints ?? rejectedLogRecords) || 0);
    this.status.sent += count - rejected;
    this.status.dropped += rejected;
    const reason = String(errorMessage || "no reason given").slice(0, 300);
    if (rejected) this.#report("failing", `The backend rejected ${ITEM_NAMES[this.status.signal]}: ${reason}`);
    else this.#report("ok");
  }

  #report(state: ExportStatus["state"], message?: string): void {
    this.status.state = state;
    if (message) this.status.lastError = { message, at: Date.now() };
    this.onChange(this.status);
  }
}
