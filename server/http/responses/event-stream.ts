import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { FastifyReply } from "fastify";
import type { Emit } from "./output.ts";

/** A client this far behind has stopped reading. */
const MAX_LAG_BYTES = 128 * 1024 * 1024;
/** Proxies drop a connection that is silent for long, as it is while a slow tool works. */
const KEEPALIVE_MS = 15_000;

/** Numbered server-sent events, written once per batch. */
export class EventStream {
  readonly #raw: ServerResponse;
  readonly #keepalive: NodeJS.Timeout;
  #pending = "";
  #sequence = 0;

  constructor(
    reply: FastifyReply,
    private readonly startingAfter = 0,
  ) {
    reply
      .headers({ "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" })
      .hijack();
    this.#raw = reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
    this.#keepalive = setInterval(() => this.#raw.write(": keepalive\n\n"), KEEPALIVE_MS).unref();
  }

  readonly emit: Emit = (event) => {
    event.sequence_number = ++this.#sequence;
    if (this.#sequence > this.startingAfter) this.#pending += `data: ${JSON.stringify(event)}\n\n`;
  };

  flush(): void {
    if (this.#raw.writableLength > MAX_LAG_BYTES) this.#raw.destroy();
    else if (this.#pending) this.#raw.write(this.#pending);
    this.#pending = "";
  }

  end(): void {
    clearInterval(this.#keepalive);
    this.#raw.end(`${this.#pending}data: [DONE]\n\n`);
  }
}
