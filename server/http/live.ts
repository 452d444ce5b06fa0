import type { FastifyRequest } from "fastify";
import type { WebSocket } from "ws";
import { Refusal } from "../protocol/failure.ts";
import { tryParse } from "../protocol/json.ts";
import { LiveCommand } from "../protocol/requests.ts";
import type { Run } from "../protocol/run.ts";
import type { RowBatch } from "../store/spans.ts";
import type { LiveMessage, Resource } from "../trace/live.ts";
import { ANONYMOUS } from "./gate.ts";
import { type App, type Services, VISITORS } from "./services.ts";
import { lensOf } from "./visitor.ts";

/** A tab this far behind what is happening is cut off. It reconnects and reads the rest from the store. */
const MAX_LAG_BYTES = 16 * 1024 * 1024;
/** A visitor could ask for a backlog again and again, and read none of it. */
const MAX_VISITOR_BACKLOG_BYTES = 64 * 1024 * 1024;
const MAX_TOPICS = 500;
const ROWS_PER_MESSAGE = 2000;

/** One tab's socket. */
class Tab {
  readonly #topics = new Map<string, () => void>();
  /** Backlogs that are still being written. They may be of any size, so they do not count as lag. */
  #backlogBytes = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly request: FastifyRequest,
    private readonly services: Services,
  ) {
    const { feed, store } = services;
    const { visitor } = request;
    const onRun = (run: Run) => {
      const isOwn = !visitor || (visitor !== ANONYMOUS && store.conversations.get(run.conversationId, visitor));
      if (isOwn) this.#send({ type: "run", run: lensOf(request).run(run) });
    };
    const onChanged = (resource: Resource) => {
      if (!visitor || resource === "entities") this.#send({ type: "changed", resource });
    };
    feed.on("run", onRun).on("changed", onChanged);
    socket.on("message", (data) => this.#obey(String(data)));
    socket.on("close", () => {
      feed.off("run", onRun).off("changed", onChanged);
      for (const unfollow of this.#topics.values()) unfollow();
    });
  }

  #obey(text: string): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    const { data: command } = LiveCommand.safeParse(tryParse(text));
    if (!command) return void this.socket.close(1008, "Not a valid command");
    const key = `${command.topic}:${command.id}`;
    this.#topics.get(key)?.();
    this.#topics.delete(key);
    if (command.type === "unfollow") return;
    if (this.#topics.size >= MAX_TOPICS) return void this.socket.close(1008, `Follow at most ${MAX_TOPICS} topics`);
    try {
      if (command.topic === "run") this.#topics.set(key, this.#followRun(command.id, command.after));
      else if (!this.request.visitor) this.#topics.set(key, this.#followTrace(command.id, command.after));
    } catch (error) {
      // A run that is gone, or is someone else's, has nothing to say.
      if (!(error instanceof Refusal)) console.error(error);
    }
  }

  #followRun(runId: string, cursor: number): () => void {
    const { runs } = this.services;
    return runs.follow(runs.get(runId, this.request.visitor), cursor, ({ after, events }) => {
      if (events.length === 0) return;
      const isBacklog = !this.#topics.has(`run:${runId}`);
      this.#send({ type: "events", runId, after, events: lensOf(this.request).events(events, runId) }, isBacklog);
    });
  }

  #followTrace(traceId: string, after: number): () => void {
    const { feed, store } = this.services;
    // Rows are JSON already.
    const encode = ({ cursor, rows }: RowBatch, more: boolean) =>
      `${JSON.stringify({ type: "spans", traceId, cursor, more }).slice(0, -1)},"rows":${rows}}`;
    const backlog = store.traces.rowsAfter(traceId, after, ROWS_PER_MESSAGE);
    if (backlog.length === 0) backlog.push({ traceId, cursor: after, rows: "[]" });
    for (const batch of backlog) this.#send(encode(batch, batch !== backlog.at(-1)), true);

    const onRows = (batch: RowBatch) => this.#send(encode(batch, false));
    feed.on(`trace:${traceId}`, onRows);
    return () => feed.off(`trace:${traceId}`, onRows);
  }

  #send(message: LiveMessage | string, isBacklog = false): void {
    const isHoarding = this.request.visitor && this.#backlogBytes > MAX_VISITOR_BACKLOG_BYTES;
    if (isHoarding || this.socket.bufferedAmount - this.#backlogBytes > MAX_LAG_BYTES) {
      this.socket.terminate();
      return;
    }
    const text = typeof message === "string" ? message : JSON.stringify(message);
    const exempt = isBacklog ? Buffer.byteLength(text) : 0;
    this.#backlogBytes += exempt;
    this.socket.send(text, () => {
      this.#backlogBytes -= exempt;
    });
  }
}

export function liveRoutes(app: App, services: Services): void {
  const open = (socket: WebSocket, request: FastifyRequest) => void new Tab(socket, request, services);
  app.get("/api/live", { websocket: true }, open);
  app.get("/chat/live", { websocket: true, config: VISITORS }, open);
}
