// Replays, forks and breakpoints.
import { z } from "zod";
import { Breakpoints, CallEdit, Release, ReplayOptions, Rerun, SaveTest } from "../../protocol/debug-requests.ts";
import { detailAt } from "../../runs/debug/fork.ts";
import { record } from "../../runs/debug/record.ts";
import { saveTest } from "../../runs/debug/save-test.ts";
import { currentResponse, findCycle } from "../responses/cycles.ts";
import type { App, Services } from "../services.ts";

const params = z.object({ id: z.string() });
const callParams = params.extend({ spanId: z.string().toLowerCase() });

/** A request without a body takes the defaults. */
const orEmpty = <Schema extends z.ZodType>(schema: Schema) => z.preprocess((body) => body ?? {}, schema);

export function debugRoutes(app: App, services: Services): void {
  const { debug, runs, store, catalog } = services;

  app.post(
    "/api/responses/:id/replay",
    { schema: { params, body: orEmpty(ReplayOptions) } },
    async ({ params, body }) => {
      const { id } = await debug.replay(findCycle(params.id, services).run, body);
      const run = await debug.settled(id);
      // Each reused answer began another cycle.
      const after = Math.max(
        0,
        store.runs.events(run).findLastIndex(({ type }) => type === "run_resumed"),
      );
      return currentResponse({ run, after }, services);
    },
  );

  app.post("/api/runs/:id/replay", { schema: { params, body: orEmpty(ReplayOptions) } }, ({ params, body }) =>
    debug.replay(runs.get(params.id), body, { interactive: true }),
  );

  app.post("/api/runs/:id/rerun", { schema: { params, body: orEmpty(Rerun) } }, ({ params, body }) =>
    debug.rerun(runs.get(params.id), body.input),
  );

  app.get("/api/runs/:id/calls/:spanId", { schema: { params: callParams } }, ({ params }) =>
    detailAt(record(store, runs.get(params.id)), params.spanId),
  );

  app.post(
    "/api/runs/:id/calls/:spanId/fork",
    { schema: { params: callParams, body: orEmpty(CallEdit) } },
    ({ params, body }) => debug.fork(runs.get(params.id), params.spanId, body),
  );

  app.post("/api/runs/:id/test", { schema: { params, body: SaveTest } }, ({ params, body }) => ({
    file: saveTest(catalog, store, runs.get(params.id), body),
  }));

  app.get("/api/entities/:id/breakpoints", { schema: { params } }, ({ params }) => ({
    breakpoints: debug.breakpoints(params.id),
  }));

  app.put("/api/entities/:id/breakpoints", { schema: { params, body: Breakpoints } }, async ({ params, body }) => {
    await catalog.describe(params.id);
    debug.setBreakpoints(params.id, body.breakpoints);
    return body;
  });

  const stopParams = params.extend({ stopId: z.string() });
  app.post(
    "/api/runs/:id/stops/:stopId",
    { schema: { params: stopParams, body: orEmpty(Release) } },
    ({ params, body }) => {
      debug.release(runs.get(params.id).id, params.stopId, body);
      return { id: params.stopId, released: true };
    },
  );
}
