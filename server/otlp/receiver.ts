// What receiving OTLP means, whichever transport brought the bytes.
import type { Readable } from "node:stream";
import { Refusal } from "../protocol/failure.ts";
import { ITEM_NAMES, type Signal } from "../protocol/telemetry.ts";
import { MAX_REQUEST_BYTES, MAX_WAITING_BYTES, tooManyBytes } from "./limits.ts";
import { type Encoding, encodeProtobuf, inflate, parseJson, parseProtobuf } from "./wire/encodings.ts";
import { type Batch, readRequest } from "./wire/read.ts";

export interface Request {
  signal: Signal;
  encoding: Encoding;
  body: Buffer;
  isGzipped?: boolean;
}

const REJECTED_FIELDS: Record<Signal, string> = {
  traces: "rejectedSpans",
  metrics: "rejectedDataPoints",
  logs: "rejectedLogRecords",
};

/** gRPC's code for each HTTP status that a refusal may have. */
const RPC_CODES: Record<number, number> = {
  400: 3,
  401: 16,
  403: 7,
  404: 12,
  405: 12,
  413: 8,
  415: 3,
  429: 14,
  503: 14,
};

export const rpcStatusOf = ({ status, message }: Refusal) => ({ code: RPC_CODES[status] ?? 13, message });

export const encodeRefusal = (refusal: Refusal, encoding: Encoding): Buffer =>
  encoding === "json"
    ? Buffer.from(JSON.stringify(rpcStatusOf(refusal)))
    : encodeProtobuf("RpcStatus", rpcStatusOf(refusal));

/** Takes requests one at a time, so that a burst holds one decoded batch in memory. */
export class Receiver {
  #last: Promise<unknown> = Promise.resolve();
  #waitingBytes = 0;

  /** `keep` resolves once the batch is committed. */
  constructor(private readonly keep: (batch: Batch) => Promise<void>) {}

  /** Reads a request's body, which counts as waiting from its first byte. A refusal leaves the stream open. */
  async read(stream: Readable): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    try {
      for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
        if (size + chunk.length > MAX_REQUEST_BYTES) throw tooManyBytes(MAX_REQUEST_BYTES);
        this.#admit(chunk.length);
        size += chunk.length;
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } finally {
      this.#waitingBytes -= size;
    }
  }

  /** Resolves to the body of the reply. Rejects with a `Refusal`. */
  async receive(request: Request): Promise<Buffer> {
    const { length } = request.body;
    this.#admit(length);
    const reply = this.#last.then(() => this.#handle(request));
    // The pause lets a chat go on between requests.
    this.#last = reply.catch(() => {}).then(() => new Promise(setImmediate));
    return reply.finally(() => {
      this.#waitingBytes -= length;
    });
  }

  #admit(bytes: number): void {
    if (this.#waitingBytes + bytes > MAX_WAITING_BYTES)
      throw new Refusal(
        429,
        "overloaded",
        "Telemetry arrives faster than it can be stored. Send it again in a moment.",
      );
    this.#waitingBytes += bytes;
  }

  async #handle({ signal, encoding, body, isGzipped }: Request): Promise<Buffer> {
    const bytes = isGzipped && body.length > 0 ? await inflate(body, MAX_REQUEST_BYTES) : body;
    const batch = readRequest(
      signal,
      encoding === "json" ? parseJson(new TextDecoder().decode(bytes)) : parseProtobuf(signal, bytes),
    );
    await this.keep(batch).catch((error) => {
      throw new Refusal(503, "not_stored", `The telemetry could not be stored: ${error.message}`);
    });

    const { rejected, problem } = batch;
    if (rejected === 0) return Buffer.from(encoding === "json" ? "{}" : "");
    const errorMessage = `Some ${ITEM_NAMES[signal]} are invalid. In the first, ${problem}.`;
    if (encoding === "protobuf") return encodeProtobuf("Reply", { partialSuccess: { rejected, errorMessage } });
    return Buffer.from(
      JSON.stringify({ partialSuccess: { [REJECTED_FIELDS[signal]]: String(rejected), errorMessage } }),
    );
  }
}
