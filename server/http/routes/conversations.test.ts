import { afterAll, beforeAll, expect, test } from "vitest";
import { Devui } from "../../testing/devui.ts";
import { clientOf, collect } from "../../testing/openai.ts";
import { agentFile } from "../../testing/project.ts";
import { SHAPES } from "../responses/shapes.ts";

let devui: Devui;
let client: ReturnType<typeof clientOf>;
beforeAll(async () => {
  devui = await Devui.start({
    files: { "plain.ts": agentFile(), "broken.ts": 'throw new Error("no fuel"); export const agent = 1;' },
  });
  client = clientOf(devui);
});
afterAll(() => devui.close());

const idsOf = (items) => items.map(({ id }) => id);
const statusOf = async (path, json?) => (await devui.fetch(path, { json })).status;

test("conversations are created, filtered, paged, updated and deleted", async () => {
  const made = [];
  for (const agent_id of ["a", "b", "a", "a"]) made.push(await client.conversations.create({ metadata: { agent_id } }));
  const first = SHAPES.ConversationList.parse(await devui.json("/v1/conversations?agent_id=a&limit=2"));
  expect(first).toMatchObject({ data: [made[3], made[2]], has_more: true });
  expect(await devui.json(`/v1/conversations?agent_id=a&after=${first.last_id}`)).toMatchObject({
    data: [made[0]],
    has_more: false,
  });

  const { id } = made[1];
  await client.conversations.update(id, { metadata: { type: "note" } });
  expect((await devui.json("/v1/conversations?type=note")).data).toEqual([{ ...made[1], metadata: { type: "note" } }]);
  expect(await client.conversations.delete(id)).toEqual({ id, object: "conversation.deleted", deleted: true });
  await expect(client.conversations.retrieve(id)).rejects.toMatchObject({ status: 404 });
});

test("an item list has the spans of every run, or says that it has only the latest", async () => {
  const { id } = await client.conversations.create();
  const say = async (input) => (await client.responses.create({ model: "plain", conversation: id, input })).id;
  const listed = async () => {
    const { metadata } = await devui.json(`/v1/conversations/${id}/items`);
    return [[...new Set(metadata.traces.map((span) => span.response_id))], metadata.traces_truncated];
  };
  const ids = [await say("One"), await say("Two")];
  expect(await listed()).toEqual([ids, false]);
  const long = await say("x".repeat(1_000_000));
  expect(await listed()).toEqual([[long], true]);
});

test("items keep their ids, page both ways, and are what the model hears", async () => {
  const { id } = await client.conversations.create({ items: [{ role: "user", content: "I am Ada" }] });
  const added = await client.conversations.items.create(id, {
    items: [{ role: "assistant", content: [{ text: "Hello" }] }],
  });
  await client.responses.create({ model: "plain", conversation: id, input: "tools=2 parallel=2 tokens=1" });

  const page = await devui.json(`/v1/conversations/${id}/items`);
  const { data } = SHAPES.ItemList.parse(page);
  expect(data).toHaveLength(12);
  expect(data[1]).toEqual(added.data[0]);
  expect(page.metadata.traces).toHaveLength(8);
  for (const limit of [1, 2, 5]) {
    expect(await collect(client.conversations.items.list(id, { limit }))).toEqual(data);
    expect(await collect(client.conversations.items.list(id, { limit, order: "desc" }))).toEqual(data.toReversed());
  }

  const gone = [data[0], data[3]];
  for (const item of gone) {
    expect(await client.conversations.items.retrieve(item.id, { conversation_id: id })).toEqual(item);
    await client.conversations.items.delete(item.id, { conversation_id: id });
  }
  expect(idsOf(await collect(client.conversations.items.list(id)))).toEqual(
    idsOf(data.filter((item) => !gone.includes(item))),
  );
  await client.responses.create({ model: "plain", conversation: id, input: "And?" });
  const prompt = JSON.stringify(devui.model.stats.lastBody.messages);
  expect(prompt).toContain("Hello");
  expect(prompt).not.toMatch(new RegExp(`Ada|"${data[3].call_id}"`));
  expect(await statusOf(`/v1/conversations/${id}/items?after=${data[0].id}`)).toBe(400);
});

test("bad items change nothing", async () => {
  const before = await devui.json("/v1/conversations");
  const items = [
    { role: "user", content: "Hi" },
    { type: "function_call", call_id: "c", name: "get_weather", arguments: "{}" },
  ];
  await expect(client.conversations.create({ items })).rejects.toMatchObject({ status: 400, param: "items.1" });
  expect(await devui.json("/v1/conversations")).toEqual(before);
});

test("entities are listed, described and reloaded, and are the models", async () => {
  expect(idsOf(SHAPES.EntityList.parse(await devui.json("/v1/entities")).entities)).toEqual(["broken", "plain"]);
  expect(idsOf(await collect(client.models.list()))).toEqual(["broken", "plain"]);
  expect(SHAPES.Entity.parse(await devui.json("/v1/entities/plain/info"))).toMatchObject({
    type: "agent",
    source: "directory",
    tools: ["get_weather"],
    instructions: "Report the weather.",
  });
  expect(await devui.json("/v1/entities/plain/reload", {})).toMatchObject({ success: true });
  expect(await statusOf("/v1/entities/broken/info")).toBe(422);
  expect(await statusOf("/v1/entities/nobody/info")).toBe(404);
  expect(await statusOf("/v1/entities/nobody/reload", {})).toBe(404);
  expect(await statusOf("/v1/deployments", {})).toBe(501);
});

test("proxy mode without a key says which one it needs", async () => {
  const refused = clientOf(devui, { "X-Proxy-Backend": "openai" }).responses.create({ model: "any", input: "Hi" });
  await expect(refused).rejects.toMatchObject({ status: 503, message: expect.stringContaining("OPENAI_API_KEY") });
});

test("the OpenAPI document describes each /v1 route, and its references lead somewhere", async () => {
  const document = await devui.json("/openapi.json");
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    path.startsWith("/v1/") ? Object.values(methods) : [],
  );
  expect(operations.filter(({ summary }) => !summary)).toEqual([]);
  expect(document.paths["/v1/responses"].post.requestBody.content["application/json"].schema.properties).toHaveProperty(
    "input",
  );
  for (const [, pointer] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)) {
    const keys = pointer.split("/").map((key) => decodeURIComponent(key).replaceAll("~1", "/"));
    expect(
      keys.reduce((node, key) => node?.[key], document),
      pointer,
    ).toBeDefined();
  }
});
