import { setTimeout as sleep } from "node:timers/promises";

const FIRST_BACKOFF_MS = 500;
/** A provider that asks for a longer wait is out of quota, and the user should hear of it now. */
const MAX_WAIT_MS = 60_000;
/** A connection that breaks later than this was open, and the model may have worked on the request. */
const ROUND_TRIP_MS = 500;

/** The fields of the AI SDK's APICallError that matter here. */
interface CallError {
  isRetryable?: boolean;
  responseHeaders?: Record<string, string>;
  cause?: { code?: string };
}

/** The server had closed a kept connection, as llama.cpp does after each reply that it streams. */
const metClosedConnection = ({ cause }: CallError, afterMs: number): boolean =>
  afterMs < ROUND_TRIP_MS && ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"].includes(cause?.code ?? "");

function requestedWaitMs(headers: Record<string, string> = {}): number | undefined {
  const after = headers["retry-after"];
  const candidates = [
    Number.parseFloat(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return candidates.find(Number.isFinite);
}

export interface RetryPolicy {
  maxRetries: number;
  signal: AbortSignal;
  onRetry(error: unknown, waitMs: number): void;
}

export async function withRetries<T>(
  attempt: () => PromiseLike<T>,
  { maxRetries, signal, onRetry }: RetryPolicy,
): Promise<T> {
  let hasReconnected = false;
  for (let retries = 0; ; ) {
    const began = performance.now();
    try {
      return await attempt();
    } catch (error) {
      const failed: CallError = error ?? {};
      if (!hasReconnected && metClosedConnection(failed, performance.now() - began)) {
        hasReconnected = true;
        continue;
      }
      const { isRetryable, responseHeaders } = failed;
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** retries, 8000) * (0.75 + Math.random() / 4);
      const waitMs = Math.max(0, requestedWaitMs(responseHeaders) ?? backoffMs);
      if (!isRetryable || retries >= maxRetries || waitMs > MAX_WAIT_MS) throw error;
      retries++;
      onRetry(error, waitMs);
      await sleep(waitMs, undefined, { signal });
    }
  }
}
