import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { SIGNALS, type Signal } from "../protocol/telemetry.ts";
import { MAX_REQUEST_BYTES } from "./limits.ts";
import { type Receiver, rpcStatusOf } from "./receiver.ts";

const SERVICES: Record<Signal, string> = {
  traces: "trace.v1.TraceService",
  metrics: "metrics.v1.MetricsService",
  logs: "logs.v1.LogsService",
};

const asIs = (bytes: Buffer) => bytes;

/** OTLP's three gRPC services, on loopback. */
export async function listenForGrpc(receiver: Receiver, wantedPort: number): Promise<{ port: number; close(): void }> {
  // The library would print its own line about a port that it cannot bind.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const server = new grpc.Server({ "grpc.max_receive_message_length": MAX_REQUEST_BYTES, "grpc.enable_channelz": 0 });
  for (const signal of SIGNALS) {
    const handle: grpc.handleUnaryCall<Buffer, Buffer> = ({ request: body }, done) => {
      receiver.receive({ signal, encoding: "protobuf", body }).then(
        (reply) => done(null, reply),
        (error) => done({ code: rpcStatusOf(error).code, details: error.message }),
      );
    };
    server.register(`/opentelemetry.proto.collector.${SERVICES[signal]}/Export`, handle, asIs, asIs, "unary");
  }
  const bind = (address: string) =>
    promisify(server.bindAsync).call(server, address, grpc.ServerCredentials.createInsecure());
  const port = await bind(`127.0.0.1:${wantedPort}`);
  // Some senders take "localhost" to mean ::1, which not every machine has.
  await bind(`[::1]:${port}`).catch(() => {});
  return { port, close: () => server.forceShutdown() };
}
