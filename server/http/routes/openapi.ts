import type { RouteOptions } from "fastify";
import type { App } from "../services.ts";

/** Goes before the other routes, so that it hears of each. */
export function openApiRoutes(app: App): void {
  const routes: RouteOptions[] = [];
  app.addHook("onRoute", (route) => void routes.push(route));
  app.get("/openapi.json", async () => (await import("../openapi.ts")).openApiDocument(routes));
}
