import { z } from "zod";
import { addSample, listSamples } from "../../catalog/samples.ts";
import { Refusal } from "../../protocol/failure.ts";
import type { App, Services } from "../services.ts";

export function sampleRoutes(app: App, { catalog }: Services): void {
  app.get("/api/samples", () => ({ samples: listSamples() }));

  app.post("/api/samples/:id", { schema: { params: z.object({ id: z.string() }) } }, ({ params: { id } }) => {
    const { directory } = catalog.list();
    if (!directory) throw new Refusal(400, "no_folder", "This server scans no folder. Give serve() an entitiesDir.");
    const path = addSample(id, directory);
    catalog.scan();
    return { id, path };
  });
}
