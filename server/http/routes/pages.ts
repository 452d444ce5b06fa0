import { readFile } from "node:fs/promises";
import type { FastifyReply, FastifyRequest } from "fastify";
import { distFile } from "../../catalog/dist.ts";
import { type App, type HttpSettings, PUBLIC } from "../services.ts";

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
  app.get<{ Params: { "*": string } }>("/assets/*", { config: PUBLIC }, async ({ raw, params }, reply) => {
    // Loaded late, because the start of the server is waited for.
    const { default: send } = await import("@fastify/send");
    const file = await send(raw, encodeURI(params["*"]), {
      root: distFile("web/assets"),
      immutable: true,
      maxAge: "1y",
    });
    return reply.code(file.statusCode).headers(file.headers).send(file.stream);
  });

  for (const page of PAGES) app.get(page, { config: PUBLIC }, sendApp);
}

/** A browser was sent to an address that no route has. The app has a page to say so. */
export const isLostBrowser = ({ is404, method, headers }: FastifyRequest, { uiEnabled }: HttpSettings): boolean =>
  is404 && uiEnabled && method === "GET" && headers.accept?.startsWith("text/html") === true;

export async function sendApp({ url }: FastifyRequest, reply: FastifyReply): Promise<string> {
  // A relative base keeps the app working under a proxy's path prefix, which this server never sees.
  const depth = url.split("?")[0].split("/").length - 2;
  const html = await readFile(distFile("web/index.html"), "utf8");
  reply.type("text/html; charset=utf-8").header("cache-control", "no-cache");
  return html.replace('<base href="/"', `<base href="${"../".repeat(depth) || "./"}"`);
}
