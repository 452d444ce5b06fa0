import { afterAll, beforeAll, expect, test } from "vitest";
import { Devui } from "../../testing/devui.ts";
import { clientOf, collect, typesOf } from "../../testing/openai.ts";

const HEAD = `import { Agent, executor, offlineModel, WorkflowBuilder } from "agent-devui"; import { z } from "zod";`;
const files = {
  "asker.ts": `${HEAD}
    const double = executor({ id: "double", input: z.number(), run: (n, ctx) => { ctx.state.set("seen", n); ctx.send(n * 2); } });
    const ask = executor({ id: "ask", input: z.number(), answer: z.number(),
      run: (n, ctx) => { if (n < 0) throw new RangeError("below zero"); ctx.request({ n }); },
      onAnswer: (more, { n }, ctx) => ctx.output({ seen: ctx.state.get("seen"), sum: n + more }) });
    export const workflow = new WorkflowBuilder({ start: double }).addEdge(double, ask).build();`,
  "pair.ts": `${HEAD}
    const say = (name, more) => new Agent({ name, model: offlineModel(() => (name + " ").repeat(5), { wordDelayMs: 2 }), ...more });
    const censor = { async agent(call, next) { await next(); call.result.messages = [{ role: "assistant", parts: [{ type: "text", text: "redacted" }] }]; } };
    const start = executor({ id: "start", input: z.string(), run: (text, ctx) => ctx.send(text) });
    export const workflow = new WorkflowBuilder({ start }).addFanOut(start, [say("left"), say("right", { middleware: [censor] })]).build();`,
};

let devui: Devui;
let client: ReturnType<typeof clientOf>;
beforeAll(async () => {
  devui = await Devui.start({ files });
  client = clientOf(devui);
});
afterAll(() => devui.close());

const script = (input, more) =>
  collect(client.responses.create({ metadata: { entity_id: "asker" }, input, stream: true, ...more }));
const hil = (id, response) => [
  { type: "message", role: "user", content: [{ type: "workflow_hil_response", responses: { [id]: { response } } }] },
];
const resultOf = (events) =>
  JSON.parse(
    events.findLast(({ type, item }) => type.endsWith("item.added") && item.type === "message").item.content[0].text,
  );

test("agents that speak at once get an item each, and a replaced reply leaves the other's alone", async () => {
  const stream = client.responses.stream({ model: "pair", input: "Go" });
  const added = (await collect(stream)).filter(({ type }) => type === "response.output_item.added");
  expect(added.map((event) => event.output_index)).toEqual(added.map((_, index) => index));
  const messages = (await stream.finalResponse()).output.filter(({ type }) => type === "message");
  expect(messages.map(({ metadata, content }) => [metadata.executor_id, content[0].text])).toEqual([
    ["left", "left ".repeat(5)],
    ["right", "redacted"],
  ]);
});

test("a plain client answers a workflow's request, and a wrong answer uses nothing up", async () => {
  const asked = await client.responses.stream({ model: "asker", input: "4" }).finalResponse();
  const request = asked.output.at(-1);
  expect(request).toMatchObject({ type: "request_info", request_data: { n: 8 }, response_schema: { type: "number" } });
  const answer = (output) => ({
    model: "asker",
    previous_response_id: asked.id,
    input: [{ type: "function_call_output", call_id: request.request_id, output }],
  });
  await expect(client.responses.create(answer("many"))).rejects.toMatchObject({ status: 400 });
  await expect(client.responses.create({ model: "asker", input: "many" })).rejects.toMatchObject({ param: "input" });
  expect(JSON.parse((await client.responses.stream(answer("1")).finalResponse()).output_text)).toEqual({
    seen: 4,
    sum: 9,
  });
});

test("a workflow that takes a value refuses an attachment, which it would never see", async () => {
  const content = [
    { type: "input_text", text: "4" },
    { type: "input_image", image_url: "data:image/png;base64,iVBORw0KGgo=" },
  ];
  const request = client.responses.create({ model: "asker", input: [{ role: "user", content }] });
  await expect(request).rejects.toThrow(/400.*no attachments/);
});

test("a failing step fails its item and the response", async () => {
  expect(await client.responses.stream({ model: "asker", input: { input: -1 } }).finalResponse()).toMatchObject({
    status: "failed",
    output: [{ status: "completed" }, { status: "failed", error: { message: "below zero" } }],
  });
});

test("a DevUI script pauses, answers, and goes back to checkpoints", async () => {
  const { id: conversation } = await client.conversations.create({
    metadata: { entity_id: "asker", type: "workflow_session" },
  });
  const asked = await script('{"input": 5}', { conversation });
  const { request_id, request_schema } = asked.find(({ type }) => type === "response.request_info.requested");
  expect(request_schema.properties.response.type).toBe("number");
  expect(asked.flatMap(({ data }) => data?.data?.state ?? [])).toEqual([
    "WorkflowRunState.IN_PROGRESS",
    "WorkflowRunState.IDLE_WITH_PENDING_REQUESTS",
  ]);
  expect(typesOf(asked)).toContain("workflow_event.completed");
  const [listed] = (await devui.json("/v1/conversations?type=workflow_session")).data;
  expect(listed.metadata.checkpoint_summary).toEqual({
    count: 3,
    latest_iteration: 2,
    has_pending_hil: true,
    pending_hil_count: 1,
  });

  const items = await collect(client.conversations.items.list(conversation));
  expect(typesOf(items)).toEqual(["message", "checkpoint"]);
  expect(await collect(client.conversations.items.list(conversation, { limit: 1 }))).toEqual(items);
  expect(await collect(client.conversations.items.list(conversation, { limit: 1, order: "desc" }))).toEqual(
    items.toReversed(),
  );
  const [, first, second, last] = items;
  expect(last.metadata.graph_signature_hash).toHaveLength(64);
  const at = ({ checkpoint_id }) => ({ conversation, extra_body: { checkpoint_id } });
  const path = { conversation_id: conversation };
  await expect(client.conversations.items.delete(last.id, path)).rejects.toMatchObject({ status: 409 });
  await client.conversations.items.delete(second.id, path);
  expect((await client.conversations.items.retrieve(last.id, path)).metadata).toMatchObject({
    has_pending_hil: true,
    full_checkpoint: { state: { seen: 5 } },
  });

  expect(resultOf(await script(hil(request_id, 1), { conversation }))).toEqual({ seen: 5, sum: 11 });
  await expect(script(hil(request_id, 1), { conversation })).rejects.toMatchObject({ code: "unknown_request" });
  expect(resultOf(await script(hil(request_id, 2), at(last)))).toEqual({ seen: 5, sum: 12 });

  const again = (await script("", at(first))).find(({ type }) => type === "response.request_info.requested");
  expect(resultOf(await script(hil(again.request_id, 3), { conversation }))).toEqual({ seen: 5, sum: 13 });
  await expect(script("", at(second))).rejects.toMatchObject({ status: 404, param: "checkpoint_id" });
});
