import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { FastifyReply } from "fastify";
import type { StreamEvent } from "./machine.ts";

/** A client this far behind has stopped reading. */
const MAX_LAG_BYTES = 128 * 1024 * 1024;

/** Server-sent events, written once per batch. */
export class EventStream {
  readonly #raw: ServerResponse;
  #pending = "";

  constructor(reply: FastifyReply) {
    reply
      .headers({ "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" })
      .hijack();
    this.#raw = reply.raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders);
  }

  readonly add = (event: StreamEvent): void => {
    this.#pending += `data: ${JSON.stringify(event)}\n\n`;
  };

  flush(): void {
    if (this.#raw.writableLength > MAX_LAG_BYTES) this.#raw.destroy();
    else if (this.#pending) this.#raw.write(this.#pending);
    this.#pending = "";
  }

  end(): void {
    this.#raw.end(`${this.#pending}data: [DONE]\n\n`);
  }
}
