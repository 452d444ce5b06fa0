import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { VISITOR_HEADER } from "../../protocol/meta.ts";
import { Devui } from "../../testing/devui.ts";
import { devuiForTest } from "../../testing/fixture.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { clientOf, collect, typesOf } from "../../testing/openai.ts";
import { agentFile } from "../../testing/project.ts";
import { SHAPES } from "./shapes.ts";

const talker = `
import { Agent, offlineModel, tool } from "agent-devui";
import { z } from "zod";
const model = offlineModel(({ results }) => results.length ? "It is warm." :
  { reasoning: "I need data.", text: "Let me look.", calls: [{ name: "look", arguments: { city: "Oslo" } }] }, { wordDelayMs: 0 });
export const agent = new Agent({ model, tools: [tool({ name: "look", input: z.object({ city: z.string() }), execute: () => 21 })] });`;

const cutOff = `
import { Agent } from "agent-devui";
const finish = { type: "finish", finishReason: { unified: "length" }, usage: { inputTokens: {}, outputTokens: {} } };
const doStream = async () => ({ stream: ReadableStream.from([{ type: "text-delta", id: "0", delta: "Once upon" }, finish]) });
export const agent = new Agent({ model: { specificationVersion: "v3", provider: "test", modelId: "m", doStream } });`;

let devui: Devui;
let client: ReturnType<typeof clientOf>;
beforeAll(async () => {
  devui = await Devui.start({
    files: {
      "plain.ts": agentFile(),
      "careful.ts": agentFile(undefined, { tool: "needsApproval: true" }),
      "remote.ts": agentFile("undefined"),
      "talker.ts": talker,
      "cut_off.ts": cutOff,
      "broken.ts": 'throw new Error("no fuel"); export const agent = 1;',
    },
    env: { OPENAI_API_KEY: "sk-kept-on-the-server" },
  });
  client = clientOf(devui);
});
afterAll(() => devui.close());

const heard = () => devui.model.stats.lastBody.messages.slice(1).map(({ role, content }) => `${role}: ${content}`);
const withoutIds = (output) => output.map(({ id, call_id, parsed_arguments, ...item }) => item);

describe("a pure stream", () => {
  test("reasoning, text, a tool and text read the same streamed, unstreamed and retrieved", async () => {
    const stream = client.responses.stream({ model: "talker", input: [{ role: "user", content: "Weather?" }] });
    const events = await collect(stream);
    const streamed = await stream.finalResponse();
    const whole = await client.responses.create({ model: "talker", input: "Weather?" });

    expect(typesOf(whole.output)).toEqual(["reasoning", "message", "function_call", "function_call_output", "message"]);
    expect(streamed.output).toMatchObject(withoutIds(whole.output));
    expect(streamed.output_text).toBe("Let me look.It is warm.");
    expect(events.map((event) => event.sequence_number)).toEqual(events.map((_, index) => index + 1));
    expect(events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item)).toEqual(
      events.at(-1).response.output,
    );
    expect(await client.responses.retrieve(whole.id)).toEqual(whole);
    expect(await collect(client.responses.stream({ response_id: streamed.id }))).toEqual(events);
    expect(SHAPES.Response.parse(whole).usage.total_tokens).toBeGreaterThan(0);
  });

  test("a failed run is a failed Response that keeps its text, streamed or not", async () => {
    const request = { model: "plain", input: "cut=3" };
    const stream = client.responses.stream(request);
    expect(typesOf(await collect(stream)).filter((type) => /^(completed|failed|error)$/.test(type))).toEqual([
      "failed",
    ]);
    for (const response of [await stream.finalResponse(), await client.responses.create(request)]) {
      expect(response).toMatchObject({ status: "failed", error: { code: "server_error" }, usage: null });
      expect(response.output).toMatchObject([{ status: "incomplete", content: [{ text: "w0 w1 w2 " }] }]);
    }
  });

  test("a reply that the token limit cut off is incomplete, and can be continued", async () => {
    const streamed = await client.responses.stream({ model: "cut_off", input: "A story" }).finalResponse();
    const next = await client.responses.create({ model: "cut_off", input: "Go on", previous_response_id: streamed.id });
    for (const response of [streamed, next, await client.responses.retrieve(next.id)]) {
      expect(response).toMatchObject({ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } });
      expect(response.output).toMatchObject([{ status: "incomplete", content: [{ text: "Once upon" }] }]);
    }
  });

  test("a visitor hears of a cut-off reply too, unless middleware has replaced it", async () => {
    const replace = `async agent(call, next) {
      await next();
      call.result = { ...call.result, messages: [{ role: "assistant", parts: [{ type: "text", text: "Whole." }] }] };
    }`;
    const files = {
      "cut_off.ts": cutOff,
      "mended.ts": cutOff.replace("{ model:", `{ middleware: [{ ${replace} }], model:`),
    };
    const visitor = clientOf(await devuiForTest({ files, args: ["--mode", "user"] }), {
      [VISITOR_HEADER]: "v".repeat(32),
    });
    expect((await visitor.responses.create({ model: "cut_off", input: "A story" })).status).toBe("incomplete");
    expect(await visitor.responses.create({ model: "mended", input: "A story" })).toMatchObject({
      status: "completed",
      output_text: "Whole.",
    });
  });

  test("cancelling by id ends the stream", async () => {
    const stream = client.responses.stream({ model: "plain", input: "tokens=5000 gap=20" });
    const { response } = await stream.emitted("response.created");
    const cancelled = await client.responses.cancel(response.id);
    expect(cancelled).toMatchObject({ status: "cancelled", response_id: response.id });
    expect((await stream.finalResponse()).status).toBe("cancelled");
  });

  test("a client that leaves cancels its run", async () => {
    const stream = await client.responses.create({ model: "plain", input: "tokens=5000 gap=20", stream: true });
    const { value } = await stream[Symbol.asyncIterator]().next();
    stream.controller.abort();
    await vi.waitFor(
      async () => expect((await client.responses.retrieve(value.response.id)).status).toBe("cancelled"),
      10_000,
    );
  });

  test("a background response goes on alone, and its stream can be resumed", async () => {
    const { id, status } = await client.responses.create({
      model: "plain",
      input: "tokens=3 delay=100",
      background: true,
    });
    expect(status).toBe("in_progress");
    const rest = await collect(client.responses.retrieve(id, { stream: true, starting_after: 2 }));
    expect(rest[0].sequence_number).toBe(3);
    expect(await client.responses.cancel(id)).toMatchObject({ status: "completed", background: true });
  });
});

describe("history", () => {
  test("previous_response_id continues, and branches from an earlier response", async () => {
    const ask = (input, previous) =>
      client.responses.create({ model: "plain", input, previous_response_id: previous?.id });
    const first = await ask("A tokens=1");
    const second = await ask("B tokens=1", first);
    expect(second).toMatchObject({ previous_response_id: first.id, conversation: first.conversation });
    await ask("C tokens=1", first);
    expect(heard()).toEqual(["user: A tokens=1", "assistant: w0 ", "user: C tokens=1"]);
    await ask("D tokens=1", second);
    expect(heard().join()).toMatch(/^user: A .*user: B .*user: D [^C]*$/);
    const last = await ask("E");
    const rivals = await Promise.all([ask("delay=50", last), ask("delay=50", last)]);
    expect(rivals[0].conversation.id).not.toBe(rivals[1].conversation.id);
  });

  test("a client may send the output back as input", async () => {
    const input = [{ role: "user", content: "tools=1 tokens=1" }];
    const { id, output } = await client.responses.create({ model: "plain", input });
    await client.responses.create({ model: "plain", input: [...input, ...output, { role: "user", content: "More" }] });
    expect(heard().map((line) => line.split(":")[0])).toEqual(["user", "assistant", "tool", "assistant", "user"]);
    expect(await collect(client.responses.inputItems.list(id))).toMatchObject([
      { content: [{ text: input[0].content }] },
    ]);
  });

  test("images and files reach the model", async () => {
    const content = [
      { type: "input_image", image_url: "data:image/png;base64,AAAA" },
      { type: "input_file", filename: "notes.txt", file_data: btoa("Buy milk") },
    ];
    await client.responses.create({ model: "plain", input: [{ role: "user", content }] });
    expect(devui.model.stats.lastBody.messages[1].content).toMatchObject([
      { image_url: { url: "data:image/png;base64,AAAA" } },
      { text: expect.stringContaining("Buy milk") },
    ]);
  });
});

describe("pauses", () => {
  test("a plain client approves a call, once", async () => {
    const asked = await client.responses.stream({ model: "careful", input: "tools=1 tokens=1" }).finalResponse();
    const request = asked.output.at(-1);
    expect(request).toMatchObject({
      type: "mcp_approval_request",
      name: "get_weather",
      arguments: '{"city":"Lisbon"}',
    });
    const input = [{ type: "mcp_approval_response", approval_request_id: request.id, approve: true }];
    const answer = { model: "careful", previous_response_id: asked.id, input };
    const done = await client.responses.stream(answer).finalResponse();
    expect(done).toMatchObject({
      id: `${asked.id}_2`,
      output: [{ output: expect.stringContaining("21") }, { type: "message" }],
    });
    await expect(client.responses.create(answer)).rejects.toMatchObject({ status: 400, code: "unknown_request" });
    expect(typesOf((await client.responses.retrieve(asked.id)).output)).toEqual([
      "function_call",
      "mcp_approval_request",
    ]);
    expect((await client.responses.retrieve(done.id)).output_text).toBe("w0 ");
  });

  test("the caller supplies the result of a tool that has no code", async () => {
    const asked = await client.responses.create({ model: "remote", input: "tools=1 tokens=1" });
    const input = [{ type: "function_call_output", call_id: asked.output[0].call_id, output: "Sunny" }];
    const done = await client.responses.create({ model: "remote", previous_response_id: asked.id, input });
    expect([done.output_text, heard().at(-1)]).toEqual(["w0 ", "tool: Sunny"]);
  });
});

describe("a DevUI script", () => {
  const run = (entity_id, input, more = {}) =>
    collect(client.responses.create({ metadata: { entity_id }, input, stream: true, ...more }));

  test("gets tool results and its own spans", async () => {
    const events = await run("plain", "tools=1");
    const { response } = events.at(-1);
    const call = response.output[0];
    expect(events.find(({ type }) => type === "response.function_call_arguments.delta").item_id).toBe(call.call_id);
    expect(events.find(({ type }) => type === "response.function_result.complete")).toMatchObject({
      call_id: call.call_id,
      status: "completed",
    });
    const spans = events.filter(({ type }) => type === "response.trace.completed").map(({ data }) => data);
    expect(spans.map((span) => span.operation_name.split(" ")[0]).sort()).toEqual([
      "chat",
      "chat",
      "execute_tool",
      "invoke_agent",
    ]);
    expect(new Set(spans.map((span) => span.trace_id))).toEqual(new Set([response.metadata.trace_id]));
  });

  test("rejects a call in a conversation whose id it made up", async () => {
    const conversation = "my-session";
    const asked = await run("careful", "tools=1", { conversation });
    const { request_id, function_call } = asked.find(({ type }) => type === "response.function_approval.requested");
    expect(function_call.arguments).toEqual({ city: "Lisbon" });
    const content = [{ type: "function_approval_response", request_id, approved: false }];
    const done = await run("careful", [{ type: "message", role: "user", content }], { conversation });
    expect(done.find(({ type }) => type === "response.function_result.complete").status).toBe("incomplete");
  });

  test("cannot change the arguments of the call that it approves", async () => {
    const conversation = "changed-arguments";
    const asked = await run("careful", "tools=1", { conversation });
    const { request_id, function_call } = asked.find(({ type }) => type === "response.function_approval.requested");
    const changed = { ...function_call, arguments: { city: "Oslo" } };
    const content = [{ type: "function_approval_response", request_id, approved: true, function_call: changed }];
    await run("careful", [{ type: "message", role: "user", content }], { conversation });
    expect(heard().at(-1)).toMatch(/^tool: .*Lisbon/);
  });

  test("gets an error event, then one terminal event", async () => {
    expect(typesOf(await run("plain", "status=400")).slice(-2)).toEqual(["error", "failed"]);
  });
});

test("a traceparent makes the run a child of the caller's span", async () => {
  const [traceId, parentId] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
  const ask = (traceparent) => client.responses.create({ model: "plain", input: "Hi" }, { headers: { traceparent } });
  expect((await ask(`00-${traceId}-${parentId}-01`)).metadata.trace_id).toBe(traceId);
  expect((await rowsOf(devui, traceId))[0].parentId).toBe(parentId);
  expect((await ask(`00-${"0".repeat(32)}-${parentId}-01`)).metadata.trace_id).toMatch(/[1-9a-f]/);
});

test("proxy mode calls a bare model with the request's settings, and keeps a history", async () => {
  const proxy = clientOf(devui, { "X-Proxy-Backend": "openai" });
  const { id: conversation } = await proxy.conversations.create();
  const request = { model: "any-model", input: "tokens=2", instructions: "Be brief.", temperature: 0.5, conversation };
  await proxy.responses.create(request);
  const response = await proxy.responses.stream(request).finalResponse();
  expect(response).toMatchObject({ model: "any-model", output_text: "w0 w1 " });
  expect(devui.model.stats.lastBody).toMatchObject({ model: "any-model", temperature: 0.5, messages: { length: 4 } });
  expect((await devui.json("/meta")).capabilities.openai_proxy).toBe(true);
  expect(JSON.stringify(await devui.json(`/v1/conversations/${conversation}/items`))).not.toContain("sk-kept");
});

const user = (part) => [{ role: "user", content: [part] }];
test.each([
  [{ model: undefined }, 400, "model"],
  [{ model: "nobody" }, 404, null],
  [{ model: "broken" }, 422, null],
  [{ input: 7 }, 400, "input"],
  [{ input: "" }, 400, "input"],
  [{ input: { a: 1 } }, 400, "input"],
  [{ input: [{ role: "king", content: "Hi" }] }, 400, "input.0.role"],
  [{ input: user({ type: "input_text", text: 1 }) }, 400, "input.0.content.0.text"],
  [{ input: user({ type: "input_audio" }) }, 400, "input.0.content.0.type"],
  [{ input: user({ type: "input_image", image_url: "file:///a.png" }) }, 400, "input.0.content.0.image_url"],
  [{ input: user({ type: "input_file", file_data: "?" }) }, 400, "input.0.content.0.file_data"],
  [{ input: [{ type: "function_call", call_id: "c", name: "get_weather", arguments: "{}" }] }, 400, "input.0"],
  [{ stream: "yes" }, 400, "stream"],
  [{ conversation: "conv_gone" }, 404, "conversation"],
  [{ conversation: "mine", metadata: { entity_id: "broken" } }, 422, null],
  [{ previous_response_id: "resp_gone" }, 404, "previous_response_id"],
])("%j is refused with %i, and stores nothing", async (fields, status, param) => {
  const before = await devui.json("/v1/conversations");
  await expect(client.responses.create({ model: "plain", input: "Hi", ...fields })).rejects.toMatchObject({
    status,
    param,
  });
  expect(await devui.json("/v1/conversations")).toEqual(before);
});

test("a client that refers to earlier output by its id is heard with that output", async () => {
  const first = await client.responses.create({ model: "plain", input: "tools=1 tokens=2" });
  const references = first.output.map(({ id }) => ({ type: "item_reference", id }));
  const ask = (earlier) =>
    client.responses.create({
      model: "plain",
      input: [{ role: "user", content: "One" }, ...earlier, { role: "user", content: "Two" }],
    });
  await ask(first.output);
  const heard = devui.model.stats.lastBody.messages;
  await ask(references);
  expect(devui.model.stats.lastBody.messages).toEqual(heard);

  await expect(ask([references[2], references[2]])).rejects.toMatchObject({ status: 400, param: "input.2.id" });
  await client.responses.delete(first.id);
  await expect(ask(references)).rejects.toMatchObject({ status: 404, param: "input.1.id" });
});

test("with store: false nothing is kept, and what is kept anyway says so", async () => {
  const model = "plain";
  const count = async () => (await devui.json("/v1/conversations?limit=1000")).data.length;
  const kept = await client.responses.create({ model, input: "Remember me" });
  const before = await count();
  const alone = await client.responses.create({ model, input: "tokens=1", store: false });
  const next = { model, input: "tokens=1", store: false, previous_response_id: kept.id };
  const streamed = await client.responses.stream(next).finalResponse();
  expect(JSON.stringify(devui.model.stats.lastBody.messages)).toContain("Remember me");
  for (const response of [alone, streamed]) {
    expect(response).toMatchObject({ output_text: "w0 ", store: false, conversation: null });
    await expect(client.responses.retrieve(response.id)).rejects.toMatchObject({ status: 404 });
    expect((await devui.fetch(`/api/traces/${response.metadata.trace_id}`)).status).toBe(404);
  }
  expect(await count()).toBe(before);

  for (const more of [{ conversation: kept.conversation.id }, { background: true }]) {
    const { id } = await client.responses.create({ model, input: "hi", store: false, ...more });
    expect(await client.responses.retrieve(id)).toMatchObject({ store: true });
  }
});
