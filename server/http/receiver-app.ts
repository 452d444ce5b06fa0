import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createApp } from "./app.ts";
import { installErrorHandling } from "./errors.ts";
import { installGate } from "./gate.ts";
import { otlpRoutes } from "./routes/otlp.ts";
import type { Services } from "./services.ts";

/** The receiver's HTTP port. It needs no token, as it is on loopback and nothing can be read from it. */
export async function listenForHttp(
  { settings, telemetry }: Pick<Services, "settings" | "telemetry">,
  wantedPort: number,
) {
  const app = createApp();
  installGate(app, { ...settings, host: "127.0.0.1", tokens: [] });
  installErrorHandling(app);
  otlpRoutes(app, { telemetry });
  await app.listen({ host: "127.0.0.1", port: wantedPort });
  const { port } = app.server.address() as AddressInfo;

  // Some senders take "localhost" to mean ::1, which not every machine has.
  const second = createServer(app.routing);
  await once(second.listen(port, "::1"), "listening").catch(() => {});
  return {
    port,
    async close() {
      second.close().closeAllConnections();
      await app.close();
    },
  };
}
