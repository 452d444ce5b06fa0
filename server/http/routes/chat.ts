// What the web app needs in both modes.
import { z } from "zod";
import type { EntityList } from "../../protocol/entity.ts";
import { AnswerRun, PageQuery, StartRun } from "../../protocol/requests.ts";
import type { ConversationListing, Page, Run, RunLog } from "../../protocol/run.ts";
import { threadOf } from "../../runs/debug/thread.ts";
import { ANONYMOUS } from "../gate.ts";
import { type App, VISITORS as config, type Services } from "../services.ts";
import { type Lens, lensOf } from "../visitor.ts";

const params = z.object({ id: z.string() });

export function chatRoutes(app: App, { catalog, runs, store }: Services): void {
  const logOf = (run: Run, lens: Lens): RunLog => ({
    run: lens.run(run),
    events: lens.events(store.runs.events(run), run.id),
  });

  app.get("/chat/entities", { config }, (request): EntityList => {
    const list = catalog.list();
    return request.visitor ? { entities: list.entities.map(lensOf(request).entity) } : list;
  });

  app.get("/chat/entities/:id", { config, schema: { params } }, async (request) =>
    lensOf(request).entity(await catalog.describe(request.params.id)),
  );

  const querystring = PageQuery.extend({ entityId: z.string().optional() });
  app.get("/chat/conversations", { config, schema: { querystring } }, (request): Page<ConversationListing> => {
    const { visitor, query } = request;
    if (visitor === ANONYMOUS) return { items: [], hasMore: false };
    const { items, hasMore } = store.conversations.list({ ...query, visitor });
    const lastRunOf = (id: string) => store.runs.list(id, { limit: 1 }).items.map(lensOf(request).run)[0];
    return { items: items.map((conversation) => ({ ...conversation, lastRun: lastRunOf(conversation.id) })), hasMore };
  });

  app.get(
    "/chat/conversations/:id/runs",
    { config, schema: { params, querystring: PageQuery } },
    (request): Page<RunLog> => {
      const conversation = runs.conversation(request.params.id, request.visitor);
      const { items, hasMore } = threadOf(store, conversation, request.query);
      return { items: items.map((run) => logOf(run, lensOf(request))), hasMore };
    },
  );

  app.delete("/chat/conversations/:id", { config, schema: { params } }, async ({ params, visitor }) => {
    await runs.deleteConversation(params.id, visitor);
    return { id: params.id, deleted: true };
  });

  app.post("/chat/runs", { config, schema: { body: StartRun } }, async (request) => {
    const { body, visitor } = request;
    const { run } = await runs.start(body, body.conversationId, visitor ? { visitor } : { interactive: true });
    return lensOf(request).run(run);
  });

  app.get("/chat/runs/:id", { config, schema: { params } }, (request) =>
    logOf(runs.get(request.params.id, request.visitor), lensOf(request)),
  );

  app.post("/chat/runs/:id/answers", { config, schema: { params, body: AnswerRun } }, async (request) => {
    const { run } = await runs.answer(request.params.id, request.body.answers, { visitor: request.visitor });
    return lensOf(request).run(run);
  });

  app.post("/chat/runs/:id/cancel", { config, schema: { params } }, async (request) =>
    lensOf(request).run(await runs.cancel(request.params.id, request.visitor)),
  );
}
