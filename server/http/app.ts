import websocket from "@fastify/websocket";
import Fastify from "fastify";
import { maxBodyBytes, SOCKET_PROTOCOL } from "../protocol/meta.ts";
import { installErrorHandling, sendError } from "./errors.ts";
import { installGate } from "./gate.ts";
import { acceptOnlyJson } from "./json-body.ts";
import { liveRoutes } from "./live.ts";
import { limitRequests } from "./request-rate.ts";
import { chatRoutes } from "./routes/chat.ts";
import { checkpointRoutes } from "./routes/checkpoints.ts";
import { conversationRoutes } from "./routes/conversations.ts";
import { costRoutes } from "./routes/costs.ts";
import { debugRoutes } from "./routes/debug.ts";
import { entityRoutes } from "./routes/entities.ts";
import { historyRoutes } from "./routes/history.ts";
import { metaRoutes } from "./routes/meta.ts";
import { openApiRoutes } from "./routes/openapi.ts";
import { otlpRoutes } from "./routes/otlp.ts";
import { pageRoutes } from "./routes/pages.ts";
import { responseRoutes } from "./routes/responses.ts";
import { sampleRoutes } from "./routes/samples.ts";
import { sourceRoutes } from "./routes/source.ts";
import { telemetryRoutes } from "./routes/telemetry.ts";
import { toolRoutes } from "./routes/tools.ts";
import { traceRoutes } from "./routes/traces.ts";
import type { App, Services } from "./services.ts";
import { validatorFor } from "./validate.ts";
import { limitStorage } from "./visitor-storage.ts";

const ROUTES = [
  metaRoutes,
  chatRoutes,
  checkpointRoutes,
  responseRoutes,
  conversationRoutes,
  entityRoutes,
  sampleRoutes,
  traceRoutes,
  historyRoutes,
  toolRoutes,
  sourceRoutes,
  costRoutes,
  debugRoutes,
  telemetryRoutes,
  otlpRoutes,
  liveRoutes,
];

export function createApp(bodyLimit?: number): App {
  return Fastify({
    bodyLimit,
    frameworkErrors: sendError,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: 1000 },
    // Naming the compilers keeps Fastify from loading its own, which are slow to start.
    schemaController: {
      compilersFactory: {
        buildValidator: (() => validatorFor) as never,
        buildSerializer: (() => () => JSON.stringify) as never,
      },
    },
  }) as unknown as App;
}

export async function buildApp(services: Services): Promise<App> {
  const app = createApp(maxBodyBytes(services.settings.mode));

  await app.register(websocket, {
    options: { maxPayload: 64 * 1024, handleProtocols: (offered) => offered.has(SOCKET_PROTOCOL) && SOCKET_PROTOCOL },
    preClose(done) {
      for (const tab of this.websocketServer.clients) tab.terminate();
      done();
    },
  });
  openApiRoutes(app);
  installGate(app, services.settings);
  if (services.settings.mode === "user") {
    limitRequests(app);
    limitStorage(app, services);
  }
  installErrorHandling(app, services.settings);
  acceptOnlyJson(app);
  for (const addRoutes of ROUTES) addRoutes(app, services);
  if (services.settings.uiEnabled) pageRoutes(app);
  return app;
}
