import { once } from "node:events";
import { WebSocket } from "ws";
import type { RunEvent } from "../protocol/events.ts";
import type { LiveMessage } from "../trace/live.ts";
import type { SpanRow } from "../trace/row.ts";
import type { Devui } from "./devui.ts";

/** A tab's socket, which keeps all that it is sent. */
export class LiveClient {
  readonly messages: LiveMessage[] = [];

  private constructor(readonly socket: WebSocket) {
    socket.on("message", (data) => this.messages.push(JSON.parse(String(data))));
  }

  static async connect(devui: Devui, path = "/api/live", headers: Record<string, string> = {}): Promise<LiveClient> {
    const socket = new WebSocket(devui.url + path, { headers: { authorization: `Bearer ${devui.token}`, ...headers } });
    const client = new LiveClient(socket);
    await once(socket, "open");
    socket.on("error", () => {});
    return client;
  }

  follow(topic: "run" | "trace", id: string | undefined, after = 0): void {
    this.socket.send(JSON.stringify({ type: "follow", topic, id, after }));
  }

  get events(): RunEvent[] {
    return this.messages.flatMap((message) => (message.type === "events" ? message.events : []));
  }

  /** Every state of every span, in the order of arrival. */
  get rows(): SpanRow[] {
    return this.messages.flatMap((message) => (message.type === "spans" ? message.rows : []));
  }
}

/** The latest row of each span of a stored trace, in start order. */
export async function rowsOf(devui: Devui, traceId: string | undefined): Promise<SpanRow[]> {
  const client = await LiveClient.connect(devui);
  client.follow("trace", traceId);
  while (!client.messages.some((message) => message.type === "spans" && !message.more))
    await once(client.socket, "message");
  client.socket.terminate();
  return [...new Map(client.rows.map((row) => [row.id, row])).values()].sort((a, b) => a.startMs - b.startMs);
}
