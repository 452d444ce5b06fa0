import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { messagesOf } from "../../protocol/history.ts";
import { applyEvents, emptyRun } from "../../protocol/run-view.ts";
import { call, replies, say } from "../../testing/replies.ts";
import { Agent, MiddlewareTermination, textMessage, tool } from "../index.ts";

const echo = (options = {}) =>
  tool({ name: "echo", input: z.object({ n: z.number() }), execute: ({ n }) => ({ n }), ...options });
const outputs = (result) =>
  result.messages.flatMap(({ parts }) =>
    parts.filter(({ type }) => type === "tool_result").map(({ output }) => output),
  );
const never = () => new Promise(() => {});

async function viewOf(agent, input = "hi") {
  const events = [{ type: "run_started", at: 0, input: { kind: "messages", messages: [textMessage("user", input)] } }];
  const stream = agent.stream(input);
  for await (const event of stream) events.push(event);
  return { view: applyEvents(emptyRun(), events), result: await stream.result };
}

describe("the loop", () => {
  it("runs tools until the model answers, and sums the usage", async () => {
    const model = replies([call("echo", { n: 1 })], say("It is one."));
    const result = await new Agent({ model, instructions: "Be brief.", tools: [echo()] }).run("hi");
    expect(result.text).toBe("It is one.");
    expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 10 });
    expect(model.requests[1].prompt.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
    expect(model.requests[1].prompt[3].content[0].output).toEqual({ type: "text", value: '{"n":1}' });
  });

  it("streams reasoning, text, tool, text as four items, whose fold is the run's history", async () => {
    const thinking = [
      { type: "reasoning-delta", id: "0", delta: "Hmm." },
      { type: "reasoning-delta", id: "0", delta: "", providerMetadata: { test: { signature: "s" } } },
    ];
    const model = replies([...thinking, ...say("One moment."), call("echo", { n: 1 })], say("Done now."));
    const { view, result } = await viewOf(new Agent({ name: "a", model, tools: [echo()] }));
    expect(view.items.map(({ kind }) => kind)).toEqual(["reasoning", "text", "tool", "text"]);
    expect(messagesOf(view)).toEqual(result.history);
    expect(model.requests[1].prompt[1].content[0].providerOptions).toEqual({ test: { signature: "s" } });
  });

  it("starts a query builder that a tool returns only once", async () => {
    // biome-ignore lint/suspicious/noThenProperty: that is what such a builder is
    const query = { then: vi.fn((resolve) => resolve("1 row")) };
    const model = replies([call("echo", { n: 1 })], say("Done."));
    const result = await new Agent({ model, tools: [echo({ execute: () => query })] }).run("hi");
    expect([outputs(result), query.then.mock.calls.length]).toEqual([["1 row"], 1]);
  });

  it("runs the calls of one reply at once and keeps their order", async () => {
    let release = () => {};
    const second = new Promise((resolve) => {
      release = resolve;
    });
    const execute = ({ n }) => (n === 1 ? second.then(() => "first") : release());
    const model = replies([call("echo", { n: 1 }), call("echo", { n: 2 })], say("ok"));
    expect(outputs(await new Agent({ model, tools: [echo({ execute })] }).run("hi"))).toEqual(["first", ""]);
  });

  it.each([
    [false, /^Error: The tool failed\.$/, /^Error: The arguments are not valid for this tool\.$/],
    [true, /secret cause/, /n: Invalid input/],
  ])("turns failed calls into results (details: %s)", async (includeDetailedErrors, thrown, invalid) => {
    const execute = () => Promise.reject("secret cause");
    const model = replies(
      [call("echo", { n: 1 }), call("echo", { n: "x" }), call("echo", '{"n":'), call("nope")],
      say("sorry"),
    );
    const result = await new Agent({ model, tools: [echo({ execute })], includeDetailedErrors }).run("hi");
    expect(outputs(result)).toEqual(
      [thrown, invalid, /^Error: The arguments/, /no tool named "nope"/].map((text) => expect.stringMatching(text)),
    );
    expect(result.text).toBe("sorry");
  });

  it("fails on an unknown tool when told to", async () => {
    await expect(
      new Agent({ model: replies([call("nope")]), terminateOnUnknownCalls: true }).run("hi"),
    ).rejects.toThrow(/"nope"/);
  });

  it("labels results that JSON cannot hold", async () => {
    const cycle = { big: 1n };
    cycle.self = cycle;
    const result = await new Agent({
      model: replies([call("echo", { n: 1 })], say("ok")),
      tools: [echo({ execute: () => cycle })],
    }).run("hi");
    expect(outputs(result)).toEqual(['{"big":"[BigInt 1]","self":"[Circular]"}']);
  });

  it("requires a tool on the first request only", async () => {
    const model = replies([call("echo", { n: 1 })], say("ok"));
    await new Agent({ model, tools: [echo()], settings: { toolChoice: "required" } }).run("hi");
    expect(model.requests.map(({ toolChoice }) => toolChoice?.type)).toEqual(["required", undefined]);
  });

  it("hands a call without an implementation to the caller, and goes on from its result", async () => {
    const agent = new Agent({
      model: replies([call("echo", { n: 1 }, "c")], say("thanks")),
      tools: [echo({ execute: undefined })],
    });
    const first = await agent.run("hi");
    expect(first.pendingCalls).toMatchObject([{ id: "c" }]);
    const parts = [{ type: "tool_result", id: "c", name: "echo", output: "1" }];
    expect((await agent.run({ role: "tool", parts }, { history: first.history })).text).toBe("thanks");
  });

  it("names a wrong definition where it is made", () => {
    expect(() => new Agent({ name: "a", model: replies(), tools: [echo(), echo()] })).toThrow(/two tools named "echo"/);
    expect(() => new Agent({ model: "gpt-4o" })).toThrow(/openai\/…/);
    expect(() => echo({ name: "has space" })).toThrow(/not a tool name/);
    expect(() => echo({ input: z.string() })).toThrow(/object schema/);
  });
});

describe("limits", () => {
  it.each([
    [{ maxIterations: 2 }, {}, 3],
    [{ maxToolCalls: 3 }, {}, 4],
    [{}, { execute: () => Promise.reject(new Error("no")) }, 4],
    [{}, {}, 41],
  ])("%o switches tools off and still answers", async (limit, toolOptions, requests) => {
    const model = replies([call("echo", { n: 1 }, "same-id")]);
    const { view, result } = await viewOf(new Agent({ model, tools: [echo(toolOptions)], ...limit }));
    expect(model.requests).toHaveLength(requests);
    expect(model.requests.at(-1).toolChoice).toEqual({ type: "none" });
    expect(result.text).toMatch(/limit/);
    expect(messagesOf(view)).toEqual(result.history);
  });

  it("counts a tool's own limit per run", async () => {
    const twice = [call("echo", { n: 1 }), call("echo", { n: 2 })];
    const agent = new Agent({
      model: replies(twice, say("ok"), twice, say("ok")),
      tools: [echo({ maxInvocations: 1 })],
    });
    for (const _ of [1, 2]) expect(outputs(await agent.run("hi"))).toEqual(['{"n":1}', expect.stringMatching(/limit/)]);
  });
});

describe("approvals", () => {
  function setUp(...script) {
    const [pay, look] = [vi.fn(() => "paid"), vi.fn(() => "seen")];
    const tools = [tool({ name: "pay", needsApproval: true, execute: pay }), tool({ name: "look", execute: look })];
    return { pay, look, agent: new Agent({ model: replies(...script), tools }) };
  }

  it("holds the whole round until every call is decided", async () => {
    const { agent, pay, look } = setUp([call("look"), call("pay", {}, "a"), call("pay", {}, "b")], say("done"));
    const { history, requests } = await agent.run("hi");
    expect(requests.map(({ id }) => id)).toEqual(["a", "b"]);
    expect((await agent.run([], { history, answers: { a: true } })).requests).toMatchObject([{ id: "b" }]);
    expect(look).not.toHaveBeenCalled();
    const done = await agent.run([], { history, answers: { a: true, b: false } });
    expect(outputs(done)).toEqual(["seen", "paid", "Error: The user rejected this call."]);
    expect(pay).toHaveBeenCalledOnce();
  });

  it("asks again for a later call that reuses an approved id", async () => {
    const { agent, pay } = setUp([call("pay", {}, "a")]);
    const { history } = await agent.run("hi");
    expect((await agent.run([], { history, answers: { a: true } })).requests).toHaveLength(1);
    expect(pay).toHaveBeenCalledOnce();
  });

  it("refuses an unknown id, and never runs a call that a new message passed over", async () => {
    const { agent, pay } = setUp([call("pay", {}, "a")], say("fine"));
    const { history } = await agent.run("hi");
    await expect(agent.run([], { history, answers: { z: true } })).rejects.toThrow(/"z"/);
    const next = await agent.run("never mind", { history });
    expect(next.history.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "user", "assistant"]);
    expect(pay).not.toHaveBeenCalled();
  });
});

describe("cancellation", () => {
  it("ends a run whose tool ignores its signal", async () => {
    const controller = new AbortController();
    const execute = () => new Promise(() => controller.abort());
    const agent = new Agent({ model: replies([call("echo", { n: 1 })]), tools: [echo({ execute })] });
    await expect(agent.run("hi", { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
  });

  it("cancels a stream that is abandoned", async () => {
    const stream = new Agent({ model: replies([call("echo", { n: 1 })]), tools: [echo({ execute: never })] }).stream(
      "hi",
    );
    for await (const _ of stream) break;
    await expect(stream.result).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe("middleware", () => {
  it("nests with the first outermost, and may change arguments and results", async () => {
    const order = [];
    const noting = (name) => ({
      async agent(_context, next) {
        order.push(`${name} in`);
        await next();
        order.push(`${name} out`);
      },
    });
    const doubling = {
      async tool(context, next) {
        context.args = { n: context.args.n * 2 };
        await next();
        context.result = `got ${context.result.n}`;
      },
    };
    const agent = new Agent({
      model: replies([call("echo", { n: 2 })], say("ok")),
      tools: [echo()],
      middleware: [noting("a"), noting("b"), doubling],
    });
    expect(outputs(await agent.run("hi"))).toEqual(["got 4"]);
    expect(order).toEqual(["a in", "b in", "b out", "a out"]);
  });

  it.each(["agent", "chat"])("streams what a %s hook answers without the model", async (kind) => {
    const message = textMessage("assistant", "cached");
    const model = replies();
    const hook = (context) => {
      context.result = kind === "chat" ? { message } : { messages: [message] };
    };
    const { view, result } = await viewOf(new Agent({ model, middleware: [{ [kind]: hook }] }));
    expect([result.text, view.items.map(({ text }) => text), model.requests]).toEqual(["cached", ["cached"], []]);
  });

  it("corrects the view when a hook replaces what was streamed", async () => {
    async function chat(context, next) {
      await next();
      context.result.message = textMessage("assistant", "[redacted]");
    }
    const { view } = await viewOf(new Agent({ model: replies(say("card 1234")), middleware: [{ chat }] }));
    expect(view.items.map(({ text }) => text)).toEqual(["[redacted]"]);
  });

  it("ends the run on MiddlewareTermination", async () => {
    const model = replies([call("echo", { n: 1 })]);
    const stop = (context) => {
      context.result = "blocked";
      throw new MiddlewareTermination();
    };
    expect(outputs(await new Agent({ model, tools: [echo()], middleware: [{ tool: stop }] }).run("hi"))).toEqual([
      "blocked",
    ]);
    expect(model.requests).toHaveLength(1);
  });
});

describe("structured output", () => {
  const output = z.object({ score: z.number() });

  it("passes a closed schema and parses the answer", async () => {
    const model = replies(say('{"score": 3}'));
    expect((await new Agent({ model, output }).run("hi")).value).toEqual({ score: 3 });
    expect(model.requests[0].responseFormat).toMatchObject({ type: "json", schema: { additionalProperties: false } });
  });

  it("switches strict mode off for a schema that it would reject", async () => {
    const model = replies(say("{}"));
    await new Agent({ model, output: output.partial() }).run("hi");
    expect(model.requests[0].providerOptions).toEqual({ test: { strictJsonSchema: false } });
  });

  it.each([
    ["three", /not JSON/],
    ['{"score":"high"}', /score/],
  ])("throws on %s only when the value is read", async (text, error) => {
    const result = await new Agent({ model: replies(say(text)), output }).run("hi");
    expect(result.text).toBe(text);
    expect(() => result.value).toThrow(error);
  });
});

it("uses an agent as a tool, and counts its tokens in the run", async () => {
  const expert = new Agent({ name: "Maths expert", model: replies(say("42")) });
  const { view, result } = await viewOf(
    new Agent({ model: replies([call("Maths_expert", { task: "6 × 7" })], say("ok")), tools: [expert.asTool()] }),
  );
  expect(outputs(result)).toEqual(["42"]);
  expect(view.usage.inputTokens).toBe(30);
});

it("reads a structured answer inside a code fence", async () => {
  const agent = new Agent({ model: replies(say('```json\n{"n": 1}\n```\n')), output: z.object({ n: z.number() }) });
  expect((await agent.run("hi")).value).toEqual({ n: 1 });
});

it("warns when a reply is cut off", async () => {
  const finish = { type: "finish", finishReason: { unified: "length" }, usage: { inputTokens: {}, outputTokens: {} } };
  const model = { ...replies(), doStream: async () => ({ stream: [...say("Once upon"), finish] }) };
  const events = [];
  await new Agent({ model }).run("hi", { onEvent: (event) => events.push(event) });
  expect(events.at(-1)).toMatchObject({ type: "warning", message: expect.stringContaining("cut off") });
});
