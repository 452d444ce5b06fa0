import { z } from "zod";
import type { App, Services } from "../services.ts";

const params = z.object({ id: z.string() });
const body = z.object({ name: z.string(), arguments: z.record(z.string(), z.json()).default({}) });

export function toolRoutes(app: App, { catalog, runs }: Services): void {
  // Unlike the entity's details, this connects to its MCP servers.
  app.get("/api/entities/:id/tools", { schema: { params } }, async (request) => {
    const { worker } = await catalog.acquire(request.params.id);
    return { tools: await worker.listTools() };
  });

  app.post("/api/entities/:id/tool-runs", { schema: { params, body } }, async ({ params, body: tool }) => {
    const input = { kind: "value", value: { tool: tool.name, arguments: tool.arguments } } as const;
    return (await runs.start({ entityId: params.id, input, tool })).run;
  });
}
