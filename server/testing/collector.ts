import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";

export interface Posted {
  path: string;
  headers: IncomingHttpHeaders;
  /** Inflated, and without gRPC's frame. */
  body: Buffer;
}

/** An HTTP status or a gRPC code, with what else the reply holds. */
export type Answer = { status?: number; headers?: Record<string, string>; body?: string } | "hang" | undefined;

/** A self-signed certificate for 127.0.0.1, with its key. A client trusts it through NODE_EXTRA_CA_CERTS. */
export const LOOPBACK_PEM = fileURLToPath(new URL("loopback.pem", import.meta.url));

const SERVERS = {
  http: () => createServer(),
  https: () => createHttpsServer({ key: readFileSync(LOOPBACK_PEM), cert: readFileSync(LOOPBACK_PEM) }),
  grpc: () => createHttp2Server(),
};

/** A backend on loopback that keeps every byte it is sent, until the test ends. It shares no code with our receiver. */
export async function startCollector(
  kind: keyof typeof SERVERS = "http",
  answer: (posted: Posted) => Answer = () => ({}),
) {
  const requests: Posted[] = [];
  const sockets = new Set<Socket>();
  const server = SERVERS[kind]();
  server.on("connection", (socket: Socket) => sockets.add(socket));
  server.on("request", async (request, response: ServerResponse) => {
    const { url: path, headers } = request;
    const raw = await buffer(request).catch(() => undefined);
    if (!raw) return;
    const [isZipped, bytes] = kind === "grpc" ? [raw[0] === 1, raw.subarray(5)] : [headers["content-encoding"], raw];
    const posted = { path, headers, body: isZipped ? gunzipSync(bytes) : bytes };
    const reply = answer(posted) ?? {};
    if (!reply || reply === "hang") return;
    if (!reply.status) requests.push(posted);
    if (kind !== "grpc") return void response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    response.writeHead(200, { "content-type": "application/grpc" });
    response.addTrailers({ "grpc-status": String(reply.status ?? 0) });
    response.end(Buffer.alloc(5));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    url: `${kind === "https" ? kind : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Those that it accepted. */
    requests,
    /** All that was accepted at paths that match. */
    text: (path = /./) =>
      requests.flatMap((posted) => (path.test(posted.path) ? posted.body.toString() : [])).join("\n"),
  };
}
