// The real provider packages, against a loopback server that speaks each API.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { replies, say } from "../../testing/replies.ts";
import { Agent, azureModel, tool } from "../index.ts";

const response = { id: "resp_1", created_at: 1, model: "served" };
const message = { type: "message", id: "msg_1" };
const STREAMS = {
  responses: () => [
    { type: "response.created", response },
    { type: "response.output_item.added", output_index: 0, item: message },
    { type: "response.output_text.delta", item_id: "msg_1", delta: "Hello" },
    { type: "response.output_item.done", output_index: 0, item: message },
    {
      type: "response.completed",
      response: {
        ...response,
        usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 90 }, output_tokens: 1 },
      },
    },
  ],
  completions: () => [{ id: "c", choices: [{ index: 0, delta: { content: "Hello" }, finish_reason: "stop" }] }],
  messages({ messages, tools }) {
    const block = (index, content_block, ...deltas) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
    const callsTool = tools && messages.length === 1;
    const blocks = callsTool
      ? [
          ...block(
            0,
            { type: "thinking", thinking: "" },
            { type: "thinking_delta", thinking: "Look." },
            { type: "signature_delta", signature: "sig" },
          ),
          ...block(1, { type: "tool_use", id: "toolu_1", name: "look", input: {} }),
        ]
      : block(0, { type: "text", text: "" }, { type: "text_delta", text: "Hello" });
    return [
      {
        type: "message_start",
        message: {
          id: "m",
          model: "served",
          role: "assistant",
          usage: { input_tokens: 10, cache_read_input_tokens: 90 },
        },
      },
      ...blocks,
      {
        type: "message_delta",
        delta: { stop_reason: callsTool ? "tool_use" : "end_turn" },
        usage: { output_tokens: 1 },
      },
      { type: "message_stop" },
    ];
  },
};

let requests = [];
let refusals = [];
const server = createServer(async (request, reply) => {
  const body = await json(request);
  requests.push({ url: request.url, headers: request.headers, body, at: Date.now() });
  const refusal = refusals.shift();
  if (refusal === "drop") return request.socket.destroy();
  if (refusal === "reset") return request.socket.resetAndDestroy();
  if (refusal) return reply.writeHead(refusal[0], refusal[1]).end(refusal[2] ?? '{"error":{"message":"refused"}}');
  const events = STREAMS[request.url.split("/").at(-1)](body);
  reply
    .writeHead(200, { "content-type": "text/event-stream" })
    .end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const base = `http://127.0.0.1:${server.address().port}`;
afterAll(() => server.close().closeAllConnections());

beforeEach(() => {
  [requests, refusals] = [[], []];
  const env = {
    OPENAI_BASE_URL: `${base}/v1`,
    OPENAI_API_KEY: "openai-key",
    ANTHROPIC_BASE_URL: `${base}/v1`,
    ANTHROPIC_API_KEY: "anthropic-key",
    AZURE_OPENAI_ENDPOINT: `${base}/`,
    AZURE_OPENAI_API_KEY: "azure-key",
    OLLAMA_HOST: base.replace("http://", ""),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
});

const ask = (model, input = "hi", options = {}) => new Agent({ model, ...options }).run(input);

it("sends a message as a hook has changed it in place, also one that an earlier request held", async () => {
  let round = 0;
  const calling = { index: 0, id: "a", function: { name: "look", arguments: "{}" } };
  vi.spyOn(STREAMS, "completions").mockReturnValueOnce([
    { id: "c", choices: [{ index: 0, delta: { tool_calls: [calling] }, finish_reason: "tool_calls" }] },
  ]);
  const renumber = {
    chat({ messages }, next) {
      messages[0].parts[0].text = `round ${++round}`;
      return next();
    },
  };
  const tools = [tool({ name: "look", execute: () => "seen" })];
  await ask("openai-compatible/m", "hi", { instructions: "Be brief.", tools, middleware: [renumber] });
  expect(requests.map(({ body }) => body.messages.map(({ content }) => content))).toEqual([
    ["Be brief.", "round 1"],
    ["Be brief.", "round 2", null, "seen"],
  ]);
});

describe("model strings", () => {
  it.each([
    ["openai/gpt-5", "/v1/responses", { authorization: "Bearer openai-key" }],
    ["azure/my-deployment", "/openai/v1/responses", { "api-key": "azure-key" }],
    ["anthropic/claude-sonnet-4-5", "/v1/messages", { "x-api-key": "anthropic-key" }],
    ["ollama/library/llama3:8b", "/v1/chat/completions", {}],
    ["openai-compatible/m", "/v1/chat/completions", { authorization: "Bearer openai-key" }],
  ])("%s", async (model, url, headers) => {
    expect((await ask(model)).text).toBe("Hello");
    expect(requests).toMatchObject([{ url, headers, body: { model: model.replace(/^.*?\//, "") } }]);
  });

  it.each([
    ["openai/gpt-5", "OPENAI_API_KEY"],
    ["anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY"],
    ["azure/d", "AZURE_OPENAI_ENDPOINT"],
    ["azure/d", "AZURE_OPENAI_API_KEY"],
    ["openai-compatible/m", "OPENAI_BASE_URL"],
  ])("%s names a missing %s", async (model, name) => {
    vi.stubEnv(name, "");
    await expect(ask(model)).rejects.toThrow(`needs ${name}`);
    expect(requests).toEqual([]);
  });

  it("signs in to Azure with an Entra credential", async () => {
    await ask(await azureModel("d", { credential: { getToken: async (scope) => ({ token: `for ${scope}` }) } }));
    expect(requests[0].headers.authorization).toBe("Bearer for https://cognitiveservices.azure.com/.default");
    expect(requests[0].headers["api-key"]).toBeUndefined();
  });

  it.each(["openai/gpt-5", "anthropic/claude-sonnet-4-5"])(
    "%s counts cached tokens as part of the input",
    async (model) => {
      expect((await ask(model)).usage).toEqual({ inputTokens: 100, cacheReadTokens: 90, outputTokens: 1 });
    },
  );

  it("leaves usage unknown when none is reported", async () => {
    expect((await ask("ollama/m")).usage).toEqual({});
  });

  it("gives Anthropic its thinking back, signed", async () => {
    await ask("anthropic/claude-sonnet-4-5", "hi", { tools: [tool({ name: "look", execute: () => "seen" })] });
    expect(requests[1].body.messages[1].content[0]).toEqual({ type: "thinking", thinking: "Look.", signature: "sig" });
  });
});

describe("the Responses API", () => {
  it.each(["openai/gpt-5", "azure/my-deployment"])("%s gets earlier replies as we hold them", async (model) => {
    const { history } = await ask(model);
    history[1].parts[0].text = "Edited";
    await new Agent({ model }).run("more", { history });
    expect(requests[1].body).toMatchObject({ store: false, input: [{}, { content: [{ text: "Edited" }] }, {}] });
  });

  it("asks for reasoning in the form that can be sent back", async () => {
    await ask("openai/gpt-5");
    expect(requests[0].body.include).toEqual(["reasoning.encrypted_content"]);
  });

  it.each([
    ["openai/gpt-5", "openai"],
    ["azure/d", "azure"],
    ["azure/d", "openai"],
  ])("%s keeps the options given under %s", async (model, key) => {
    await ask(model, "hi", { settings: { providerOptions: { [key]: { store: true, user: "u" } } } });
    expect(requests[0].body).toMatchObject({ store: true, user: "u" });
  });

  it("sends no message id whose reasoning cannot go with it", async () => {
    const parts = [
      { type: "reasoning", text: "Hm", providerData: { azure: { itemId: "rs_1", reasoningEncryptedContent: null } } },
      { type: "text", text: "Hello", providerData: { azure: { itemId: "msg_1" } } },
    ];
    await new Agent({ model: "azure/prod" }).run("more", { history: [{ role: "assistant", parts }] });
    expect(requests[0].body.input[0]).toMatchObject({ content: [{ text: "Hello" }] });
    expect(JSON.stringify(requests[0].body)).not.toMatch(/rs_1|msg_1/);
  });

  it("leaves a conversation that the provider holds to the provider", async () => {
    await ask("openai/gpt-5", "hi", { settings: { providerOptions: { openai: { conversation: "conv_1" } } } });
    expect(requests[0].body.store).toBeUndefined();
  });

  it("names an event that does not fit, briefly", async () => {
    vi.spyOn(STREAMS, "responses").mockReturnValueOnce([{ type: "response.created", response: { id: "r" } }]);
    const { message } = await ask("openai/m").catch((error) => error);
    expect(message).toContain('{"type":"response.created","response":{"id":"r"}}');
    expect(message.length).toBeLessThan(300);
  });
});

it.each(["openai/m", "anthropic/m", "openai-compatible/m"])("%s quotes an error of unknown shape", async (model) => {
  for (const body of [
    '{"detail":"long"}',
    '{"error":"Bad Request","message":"long"}',
    '{"error":{"message":["long"]}}',
  ]) {
    refusals = [[400, {}, body]];
    await expect(ask(model)).rejects.toThrow(`answered 400: ${body}`);
  }
});

describe("attachments", () => {
  const image = { type: "file", mediaType: "image/png", data: "AAAA" };

  it("sends images and documents as files, and text files as text", async () => {
    const pdf = { type: "file", mediaType: "application/pdf", data: "BBBB", filename: "a.pdf" };
    const notes = {
      type: "file",
      mediaType: "text/csv",
      data: Buffer.from("\uFEFFa,é").toString("base64"),
      filename: "n.csv",
    };
    await ask("openai/gpt-5", [image, pdf, notes]);
    expect(requests[0].body.input[0].content).toMatchObject([
      { type: "input_image", image_url: "data:image/png;base64,AAAA" },
      { type: "input_file", filename: "a.pdf" },
      { type: "input_text", text: "File n.csv:\na,é" },
    ]);
  });

  it("wraps file data for a V4 model", async () => {
    const model = { ...replies(say("ok")), specificationVersion: "v4" };
    await ask(model, [image]);
    expect(model.requests[0].prompt[0].content[0].data).toEqual({ type: "data", data: "AAAA" });
  });
});

describe("retries", () => {
  it("waits as long as Retry-After says", async () => {
    refusals = [[429, { "retry-after": "1" }]];
    expect((await ask("ollama/m")).text).toBe("Hello");
    expect(requests[1].at - requests[0].at).toBeGreaterThan(950);
  });

  it("tries again after a dropped connection", async () => {
    refusals = ["drop", "drop"];
    expect((await ask("ollama/m")).text).toBe("Hello");
  });

  it.each([
    ["ollama/m", "drop"],
    ["ollama/m", "reset"],
    ["anthropic/m", "drop"],
    ["anthropic/m", "reset"],
  ])("%s reconnects once after a %s, which is no retry", async (model, how) => {
    const options = { settings: { maxRetries: 0 } };
    vi.spyOn(performance, "now").mockReturnValue(0);
    onTestFinished(() => performance.now.mockRestore());
    refusals = [how];
    expect((await ask(model, "hi", options)).text).toBe("Hello");
    refusals = [how, how];
    await expect(ask(model, "hi", options)).rejects.toThrow("Cannot connect");
    expect(requests).toHaveLength(4);
  });

  it("does not send again unasked what the server has held for a while", async () => {
    vi.spyOn(performance, "now").mockImplementation(() => requests.length * 2000);
    onTestFinished(() => performance.now.mockRestore());
    refusals = ["drop"];
    await expect(ask("ollama/m", "hi", { settings: { maxRetries: 0 } })).rejects.toThrow("Cannot connect");
  });

  it.each([
    [500, { "retry-after-ms": "1" }, 3],
    [400, {}, 1],
    [429, { "retry-after": "3600" }, 1],
  ])("gives up on %i with %o after %i attempts", async (status, headers, attempts) => {
    refusals = Array(5).fill([status, headers]);
    await expect(ask("ollama/m")).rejects.toThrow("refused");
    expect(requests).toHaveLength(attempts);
  });
});
