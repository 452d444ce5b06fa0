import { z } from "zod";
import { Refusal } from "../../protocol/failure.ts";
import { begin } from "../responses/begin.ts";
import { callerOf } from "../responses/caller.ts";
import { currentResponse, findCycle, messagesGiven } from "../responses/cycles.ts";
import { deliver } from "../responses/deliver.ts";
import { itemsOf } from "../responses/items.ts";
import { ListQuery, pageOf } from "../responses/list.ts";
import { CreateResponse } from "../responses/request.ts";
import { type App, forVisitors, type Services } from "../services.ts";

const params = z.object({ id: z.string() });
const Retrieve = z.object({ stream: z.stringbool().optional(), starting_after: z.coerce.number().int().optional() });
const InputItems = ListQuery.extend({ order: z.enum(["asc", "desc"]).default("desc") });

/** A value that is wrong as a whole has no field of its own to name. */
function nameTheInput(error: unknown): never {
  throw error instanceof Refusal && error.param === ""
    ? new Refusal(error.status, error.code, error.message, "input")
    : error;
}

export function responseRoutes(app: App, services: Services): void {
  app.post(
    "/v1/responses",
    { config: forVisitors("Run an entity, or answer its requests", "Response"), schema: { body: CreateResponse } },
    async (request, reply) => {
      const { stream, background } = request.body;
      const cycle = await begin(request.body, callerOf(request, request.body, services.settings), services).catch(
        nameTheInput,
      );
      if (background && !stream) return currentResponse(cycle, services, request.visitor);
      try {
        return await deliver(cycle, reply, services, { stream, ownsRun: !background });
      } finally {
        const { conversationId } = cycle.run;
        if (cycle.isThrowaway && services.store.conversations.get(conversationId))
          await services.runs.deleteConversation(conversationId);
      }
    },
  );

  app.get(
    "/v1/responses/:id",
    {
      config: forVisitors("Get a response, or stream it again", "Response"),
      schema: { params, querystring: Retrieve },
    },
    async ({ params, query, visitor }, reply) => {
      const cycle = findCycle(params.id, services, visitor);
      if (!query.stream) return currentResponse(cycle, services, visitor);
      return deliver(cycle, reply, services, { stream: true, startingAfter: query.starting_after });
    },
  );

  app.delete(
    "/v1/responses/:id",
    { config: forVisitors("Delete a response's run, with its trace", "Deleted"), schema: { params } },
    async ({ params: { id }, visitor }) => {
      await services.runs.delete(findCycle(id, services, visitor).run.id);
      return { id, object: "response", deleted: true };
    },
  );

  app.post(
    "/v1/responses/:id/cancel",
    { config: forVisitors("Cancel a response that is in progress", "Response"), schema: { params } },
    async ({ params, visitor }) => {
      const cycle = findCycle(params.id, services, visitor);
      if (cycle.isLatest && cycle.run.status === "running") await services.runs.cancel(cycle.run.id);
      return { ...currentResponse(cycle, services, visitor), response_id: params.id };
    },
  );

  app.get(
    "/v1/responses/:id/input_items",
    { config: forVisitors("List a response's input", "ItemList"), schema: { params, querystring: InputItems } },
    ({ params, query, visitor }) => {
      const cycle = findCycle(params.id, services, visitor);
      const prefix = cycle.after === 0 ? cycle.run.id : `${cycle.run.id}-${cycle.after}-`;
      const items = messagesGiven(cycle).flatMap((message, index) => itemsOf(`${prefix}${index}`, message));
      return pageOf(query.order === "asc" ? items : items.reverse(), query);
    },
  );
}
