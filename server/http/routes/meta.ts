import { z } from "zod";
import type { Meta } from "../../protocol/meta.ts";
import { VERSION } from "../../protocol/version.ts";
import { type App, PUBLIC, type Services, VISITORS } from "../services.ts";

/** Scripts written for Microsoft's DevUI look for this name. */
export const FRAMEWORK = "agent_framework";

export function metaRoutes(app: App, { settings, catalog, feed, setTracing }: Services): void {
  const meta = (): Meta => ({
    ui_mode: settings.mode,
    version: VERSION,
    framework: FRAMEWORK,
    runtime: "node",
    capabilities: {
      instrumentation: settings.mode === "developer" && catalog.isTracing,
      openai_proxy: settings.hasProxy,
      deployment: false,
    },
    auth_required: settings.tokens.length > 0,
  });

  app.get("/health", { config: PUBLIC }, () => ({
    status: "healthy",
    entities_count: catalog.list().entities.length,
    framework: FRAMEWORK,
  }));

  app.get("/meta", { config: VISITORS }, meta);

  app.post("/api/tracing", { schema: { body: z.object({ enabled: z.boolean() }) } }, ({ body }) => {
    if (body.enabled !== catalog.isTracing) setTracing(body.enabled);
    feed.announce("meta");
    return meta();
  });
}
