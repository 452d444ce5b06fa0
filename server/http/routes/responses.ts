import { Refusal } from "../../protocol/failure.ts";
import { EventStream } from "../responses/event-stream.ts";
import { ResponseMachine } from "../responses/machine.ts";
import { CreateResponse, toRunInput } from "../responses/request.ts";
import { type App, type Services, VISITORS } from "../services.ts";
import { lensOf } from "../visitor.ts";

export function responseRoutes(app: App, { runs }: Services): void {
  app.post("/v1/responses", { config: VISITORS, schema: { body: CreateResponse } }, async (request, reply) => {
    const { body, visitor } = request;
    const entityId = body.metadata?.entity_id ?? body.model;
    if (!entityId)
      throw new Refusal(400, "missing_entity", 'Name the entity in "model" or in "metadata.entity_id".', "model");
    const input = toRunInput(body.input);
    const { run, after } = await runs.start({
      entityId,
      input,
      conversationId: body.conversation ?? undefined,
      visitor,
    });

    const id = `resp_${run.id}`;
    reply.header("x-response-id", id);
    const lens = lensOf(request);
    const stream = body.stream ? new EventStream(reply) : undefined;
    const model = body.model ?? "devui";
    const machine = new ResponseMachine({
      id,
      run: lens.run(run),
      model,
      metadata: body.metadata ?? {},
      emit: stream?.add,
    });
    const cancel = () => machine.hasEnded || runs.cancel(run.id).catch(console.error);
    if (request.socket.destroyed) cancel();
    reply.raw.once("close", cancel);

    let unfollow = () => {};
    await new Promise<void>((resolve) => {
      unfollow = runs.follow(run, after, ({ events }) => {
        for (const event of lens.events(events, run.id)) if (!machine.hasEnded) machine.apply(event);
        if (machine.hasEnded) resolve();
        else stream?.flush();
      });
    });
    unfollow();
    return stream ? stream.end() : machine.response;
  });
}
