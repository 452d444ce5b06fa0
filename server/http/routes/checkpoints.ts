import { z } from "zod";
import type { ForkRun } from "../../protocol/checkpoint.ts";
import { detailOf, isOfWorkflow, requireChain, summaryOf } from "../../runs/checkpoint-view.ts";
import { forkCheckpoint } from "../../runs/fork-checkpoint.ts";
import type { App, Services } from "../services.ts";

const params = z.object({ id: z.string() });
const body = z.object({
  checkpointId: z.string(),
  edits: z.array(z.object({ index: z.number().int().min(0), data: z.json() })).optional(),
}) satisfies z.ZodType<ForkRun>;

export function checkpointRoutes(app: App, { runs, store }: Services): void {
  const checkpointsOf = (runId: string) => store.runs.checkpoints(runs.get(runId));

  app.get("/api/runs/:id/checkpoints", { schema: { params } }, (request) => ({
    checkpoints: checkpointsOf(request.params.id).filter(isOfWorkflow).map(summaryOf),
  }));

  app.get(
    "/api/runs/:id/checkpoints/:checkpointId",
    { schema: { params: params.extend({ checkpointId: z.string() }) } },
    ({ params }) => detailOf(requireChain(checkpointsOf(params.id), params.checkpointId)),
  );

  app.post("/api/runs/:id/fork", { schema: { params, body } }, async (request) => {
    const { run } = await forkCheckpoint(runs, store, request.params.id, request.body);
    return run;
  });
}
