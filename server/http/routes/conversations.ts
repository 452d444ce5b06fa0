import { z } from "zod";
import type { Conversation } from "../../protocol/run.ts";
import { newConversation } from "../../runs/intake.ts";
import { ANONYMOUS } from "../gate.ts";
import { isProxied } from "../responses/caller.ts";
import { CheckpointItems } from "../responses/checkpoint-items.ts";
import { ConversationItems } from "../responses/conversation-items.ts";
import { ListQuery, toList, toSeconds, unknownCursor } from "../responses/list.ts";
import { InputItem, Metadata } from "../responses/request.ts";
import type * as Shapes from "../responses/shapes.ts";
import { type App, forVisitors, type Services } from "../services.ts";

const params = z.object({ id: z.string() });
const itemParams = params.extend({ itemId: z.string() });
const filter = z.string().optional();
const Search = ListQuery.extend({ agent_id: filter, entity_id: filter, type: filter });
const ItemsQuery = ListQuery.extend({ order: z.enum(["asc", "desc"]).default("asc") });
const Create = z.object({ metadata: Metadata.nullish(), items: z.array(InputItem).nullish() }).nullish();
const Update = z.object({ metadata: Metadata.nullable() });
const AddItems = z.object({ items: z.array(InputItem).min(1) });

const present = ({ id, createdAt, metadata }: Conversation): Shapes.Conversation => ({
  id,
  object: "conversation",
  created_at: toSeconds(createdAt),
  metadata,
});

export function conversationRoutes(app: App, services: Services): void {
  const { runs, store, feed, settings } = services;
  const withSummary = (conversation: Conversation): Conversation => {
    const { id, metadata } = conversation;
    if (metadata.type !== "workflow_session") return conversation;
    return { ...conversation, metadata: { ...metadata, checkpoint_summary: new CheckpointItems(id, store).summary() } };
  };
  const itemsOf = ({ params, visitor }: { params: { id: string }; visitor?: string }) =>
    new ConversationItems(runs.conversation(params.id, visitor).id, services, visitor);

  app.post(
    "/v1/conversations",
    { config: forVisitors("Create a conversation", "Conversation"), schema: { body: Create } },
    (request) => {
      const { body, visitor } = request;
      isProxied(request, settings);
      const conversation = newConversation(undefined, body?.metadata ?? {});
      store.transaction(() => {
        store.conversations.save(conversation, visitor);
        new ConversationItems(conversation.id, services, visitor).add(body?.items ?? []);
      });
      return present(conversation);
    },
  );

  app.get(
    "/v1/conversations",
    { config: forVisitors("List conversations, newest first", "ConversationList"), schema: { querystring: Search } },
    ({ query: { after, ...query }, visitor }) => {
      if (visitor === ANONYMOUS) return toList([]);
      if (after !== undefined && !store.conversations.get(after, visitor)) throw unknownCursor(after);
      const { items, hasMore } = store.conversations.search({ ...query, before: after, visitor });
      return toList((visitor ? items : items.map(withSummary)).map(present), hasMore);
    },
  );

  app.get(
    "/v1/conversations/:id",
    { config: forVisitors("Get a conversation", "Conversation"), schema: { params } },
    ({ params, visitor }) => present(runs.conversation(params.id, visitor)),
  );

  app.post(
    "/v1/conversations/:id",
    { config: forVisitors("Replace a conversation's metadata", "Conversation"), schema: { params, body: Update } },
    ({ params, body, visitor }) => {
      const conversation = { ...runs.conversation(params.id, visitor), metadata: body.metadata ?? {} };
      store.conversations.save(conversation);
      feed.announce("conversations");
      return present(conversation);
    },
  );

  app.delete(
    "/v1/conversations/:id",
    { config: forVisitors("Delete a conversation with its runs and traces", "Deleted"), schema: { params } },
    async ({ params: { id }, visitor }) => {
      await runs.deleteConversation(id, visitor);
      return { id, object: "conversation.deleted", deleted: true };
    },
  );

  app.post(
    "/v1/conversations/:id/items",
    { config: forVisitors("Add items to the history", "ItemList"), schema: { params, body: AddItems } },
    (request) => toList(itemsOf(request).add(request.body.items)),
  );

  app.get(
    "/v1/conversations/:id/items",
    {
      config: forVisitors("List the history and checkpoints", "ItemList"),
      schema: { params, querystring: ItemsQuery },
    },
    (request) => itemsOf(request).list(request.query),
  );

  app.get(
    "/v1/conversations/:id/items/:itemId",
    { config: forVisitors("Get an item", "Item"), schema: { params: itemParams } },
    (request) => itemsOf(request).get(request.params.itemId),
  );

  app.delete(
    "/v1/conversations/:id/items/:itemId",
    { config: forVisitors("Delete an item", "Deleted"), schema: { params: itemParams } },
    (request) => {
      itemsOf(request).delete(request.params.itemId);
      return { id: request.params.itemId, object: "item.deleted", deleted: true };
    },
  );
}
