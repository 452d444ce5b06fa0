import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { distFile } from "../../catalog/dist.ts";
import { type App, PUBLIC } from "../services.ts";

/** The web app's routes. They hold no data, so they need no token. */
const PAGES = [
  "/",
  "/entities/*",
  "/traces",
  "/traces/*",
  "/services/*",
  "/compare",
  "/metrics",
  "/logs",
  "/playground",
  "/telemetry",
];

export function pageRoutes(app: App): void {
  const root = distFile("web");

  app.get<{ Params: { "*": string } }>("/assets/*", { config: PUBLIC }, async ({ raw, params }, reply) => {
    // Loaded late, because the start of the server is waited for.
    const { default: send } = await import("@fastify/send");
    const file = await send(raw, encodeURI(params["*"]), { root: join(root, "assets"), immutable: true, maxAge: "1y" });
    return reply.code(file.statusCode).headers(file.headers).send(file.stream);
  });

  for (const page of PAGES) {
    app.get(page, { config: PUBLIC }, async ({ url }, reply) => {
      // A relative base keeps the app working under a proxy's path prefix, which this server never sees.
      const depth = url.split("?")[0].split("/").length - 2;
      const html = await readFile(join(root, "index.html"), "utf8");
      reply.type("text/html; charset=utf-8").header("cache-control", "no-cache");
      return html.replace('<base href="/"', `<base href="${"../".repeat(depth) || "./"}"`);
    });
  }
}
