import { createRequire } from "node:module";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { textMessage } from "../../protocol/message.ts";
import { pendingRequests } from "../../protocol/run-view.ts";
import { startCollector } from "../../testing/collector.ts";
import { branchingWorkflow, DEBUG_ENTITIES, plainAgent } from "../../testing/debug-entities.ts";
import { answerAndFinish, resultsOf, spentBy, untilOver, wordsOf } from "../../testing/debugging.ts";
import { Devui } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";

let devui: Devui;
beforeAll(async () => {
  devui = await Devui.start({ files: DEBUG_ENTITIES });
});
afterAll(() => devui.close());

const post = (run, action, body = {}) => devui.json(`/api/runs/${run.id}/${action}`, body);
const replay = (run, options) => spentBy(devui, async () => untilOver(devui, await post(run, "replay", options)));
const fork = (run, span, edit) =>
  spentBy(devui, async () => untilOver(devui, await post(run, `calls/${span.id}/fork`, edit)));
const spansOf = async (run, category) => (await rowsOf(devui, run.traceId)).filter((row) => row.category === category);
const NOTHING = { requests: 0, tools: [] };

function change(name, source) {
  devui.project.write({ [name]: source });
  onTestFinished(() => devui.project.write({ [name]: DEBUG_ENTITIES[name] ?? source }));
}

describe("a replay", () => {
  it("gives the same run without a model, with its spans marked and no tokens, and runs tools unless told not to", async () => {
    const original = await devui.run("plain", "tools=2 tokens=3");
    const again = await replay(original.run);
    expect(again.spent).toEqual({ requests: 0, tools: ["get_weather Lisbon", "get_weather Lisbon"] });
    expect(again.run).toMatchObject({ status: "completed", parentRunId: original.run.id, origin: "replay" });
    expect(again.run.usage).toEqual({ inputTokens: 0, outputTokens: 0 });
    expect(wordsOf(again.view)).toEqual(["w0 w1 w2 "]);
    expect(again.view.debug.differences).toEqual([]);
    const [before, after] = await Promise.all([original, again].map(({ run }) => rowsOf(devui, run.traceId)));
    expect(after.map(({ name }) => name)).toEqual(before.map(({ name }) => name));
    expect(after.filter(({ tags }) => tags?.["devui.replayed"]).map(({ category }) => category)).toEqual([
      "model",
      "model",
      "model",
    ]);

    const offline = await replay(again.run, { tools: "recorded" });
    expect(offline.spent).toEqual(NOTHING);
    expect(resultsOf(offline.view)).toEqual(resultsOf(original.view));
    expect((await devui.json(`/chat/runs/${original.run.id}`)).events).toEqual(original.events);
  });

  it("stops at a changed request with the diff on its span, or keeps the replies, or goes on live", async () => {
    const { run } = await devui.run("plain", "tools=1 tokens=2");
    change("plain.ts", plainAgent({ instructions: "Be brief." }));
    const changes = [{ field: "instructions", recorded: "Report the weather.", actual: "Be brief." }];

    const stopped = await replay(run);
    expect([stopped.run.status, stopped.spent]).toEqual(["cancelled", NOTHING]);
    expect(stopped.view.debug.differences).toMatchObject([{ action: "stop", changes }]);
    const [span] = await spansOf(stopped.run, "model");
    expect(span.tags["devui.differs"]).toBe(stopped.view.debug.differences[0].id);

    const kept = await replay(run, { onDifference: "keep" });
    expect([kept.run.status, kept.spent.requests]).toEqual(["completed", 0]);
    expect(kept.view.debug.differences).toMatchObject([{ action: "keep", changes }]);

    const live = await replay(run, { onDifference: "live" });
    expect([live.run.status, live.spent.requests]).toEqual(["completed", 2]);
    expect(live.view.debug.differences).toMatchObject([{ action: "live", changes }]);
  });

  it("shows a tool's new result as the difference in the next request", async () => {
    const { run } = await devui.run("plain", "tools=1");
    change("plain.ts", plainAgent({ tool: `{ execute: () => "sunny" }` }));
    const { view } = await replay(run);
    expect(view.debug.differences[0].changes).toMatchObject([{ field: "message 3", actual: "tool:\nsunny" }]);
  });

  it("reaches no model when the code asks more than was recorded, even if it retries", async () => {
    const { run } = await devui.run("plain", "tokens=1");
    const twice = "middleware: [{ async chat(_, next) { await next(); await next().catch(next); } }]";
    change("plain.ts", plainAgent({ agent: twice }));
    const { run: again, view, spent } = await replay(run, { onDifference: "keep" });
    expect([again.status, spent]).toEqual(["cancelled", NOTHING]);
    expect(view.debug.differences[0]).toMatchObject({ action: "stop", isUnrecorded: true });
  });

  it("sees requests as the user's middleware left them, with settings and an output schema", async () => {
    const middleware = `middleware: [{ chat(call, next) { call.tools = []; call.instructions += "!"; return next(); } }]`;
    change(
      "shaped.ts",
      plainAgent({ agent: `${middleware}, settings: { temperature: 0.2 }, output: z.object({ a: z.number() })` }),
    );
    const original = await devui.run("shaped", "tokens=1");
    const { view } = await replay(original.run);
    expect(view.debug.differences).toEqual([]);
    expect(view.error.message).toBe(original.view.error.message);
  });

  it("fails as the model failed, after the same words", async () => {
    const original = await devui.run("plain", "cut=3");
    const { view, spent } = await replay(original.run);
    expect([view.status, view.error.type, wordsOf(view), spent]).toEqual([
      "failed",
      original.view.error.type,
      ["w0 w1 w2 "],
      NOTHING,
    ]);
  });

  const reshape = (code) =>
    `middleware: [{ async tool(call, next) { await next(); call.result = call.result.${code}; } }]`;
  const fallBack = `middleware: [{ chat: (call, next) => next().catch((error) => {
    if (error.statusCode !== 400) throw error;
    call.messages = [{ role: "user", parts: [{ type: "text", text: "tokens=1" }] }];
    return next();
  }) }]`;
  const notFound = `class NotFound extends Error { name = "ToolError" }`;
  it.each([
    ["a number", "tools=1", { tool: "{ execute: () => 1.25 }", agent: reshape("toFixed(1)") }],
    ["a date", "tools=1", { tool: "{ execute: () => new Date(0) }" }],
    ["text that looks like JSON", "tools=1", { tool: `{ execute: () => '{"a":1}' }`, agent: reshape("slice(1)") }],
    [
      "an error's cause",
      "tools=1",
      {
        tool: `{ execute() { throw new Error("a", { cause: new Error("b") }); } }`,
        agent: "includeDetailedErrors: true",
      },
    ],
    ["an error's name", "tools=1", { tool: `{ execute() { throw new (${notFound})("No such city."); } }` }],
    ["an error's status", "status=400", { agent: fallBack }],
    ["an agent without a name", "tools=1", { agent: "name: undefined" }],
  ])("keeps %s, also for another process", async (_title, prompt, variant) => {
    change("odd.ts", plainAgent(variant));
    const original = await devui.run("odd", prompt);
    change("odd.ts", `${plainAgent(variant)} console.log();`);
    const { view, spent } = await replay(original.run, { tools: "recorded" });
    expect([view.status, view.debug.differences, spent]).toEqual(["completed", [], NOTHING]);
    expect([wordsOf(view), resultsOf(view)]).toEqual([wordsOf(original.view), resultsOf(original.view)]);
  });

  it("starts from the history that the run had, and shows the turns before it", async () => {
    const first = await devui.run("plain", "tokens=1");
    const second = await devui.run("plain", "tokens=2", first.run.conversationId);
    await devui.run("plain", "tokens=3", first.run.conversationId);
    const again = await replay(second.run);
    expect([again.run.status, again.view.debug.differences]).toEqual(["completed", []]);

    const path = `/chat/conversations/${again.run.conversationId}/runs`;
    const ids = async (query) => (await devui.json(path + query)).items.map(({ run }) => run.id);
    expect(await ids("")).toEqual([again.run.id, first.run.id]);
    expect(await devui.json(`${path}?limit=1`)).toMatchObject({ hasMore: true });
    expect(await ids(`?before=${again.run.id}`)).toEqual([first.run.id]);
    expect(await ids(`?before=${first.run.id}`)).toEqual([]);
  });

  it("reaches agents that serve as tools", async () => {
    const original = await devui.run("nested", "go");
    const { view, spent } = await replay(original.run, { tools: "recorded" });
    expect([wordsOf(view), spent]).toEqual([["Heard: w0 | w0 w1 "], NOTHING]);
    expect(view.debug).toMatchObject({ replayedCalls: 8, differences: [] });
  });

  it("matches parallel branches whichever is quicker, and reuses a person's answer", async () => {
    const original = await answerAndFinish(devui, await devui.begin("branching", { value: "tools=1" }), "Ada");
    change("branching.ts", branchingWorkflow({ slow: "right" }));
    const { view, spent } = await replay(original.run, { tools: "recorded" });
    expect([wordsOf(view).at(-1), spent]).toEqual(["Signed by Ada: left: w0 | right: w0 w1 ", NOTHING]);
    expect(view.debug.differences).toEqual([]);
  });

  it("forwards its spans, and no metrics", async () => {
    const own = await Devui.start({ files: DEBUG_ENTITIES });
    onTestFinished(() => own.close());
    const { run } = await answerAndFinish(own, await own.begin("branching", { value: "tools=1" }), "Ada");
    const backend = await startCollector();
    await own.restart("SIGTERM", { env: { OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" } });
    await untilOver(own, await own.json(`/api/runs/${run.id}/replay`, { tools: "recorded" }));
    await own.stop();
    expect(backend.text(/traces/)).toContain("executor.process sign");
    expect(backend.text(/metrics/)).not.toContain("dataPoints");
  });

  it("does not run an approved tool again on the old approval", async () => {
    const original = await answerAndFinish(devui, await devui.begin("guarded", "tools=1"), true);
    const { view, spent } = await replay(original.run, { tools: "real", onDifference: "live" });
    expect([view.status, resultsOf(view), spent]).toEqual(["completed", resultsOf(original.view), NOTHING]);
  });

  it("asks for an approval that the recording lacks, and is still a replay after a restart", async () => {
    const { run } = await devui.run("plain", "tools=1");
    change("plain.ts", DEBUG_ENTITIES["guarded.ts"]);
    const again = await post(run, "replay");
    await devui.until(again);
    await devui.restart();
    const { view, spent } = await spentBy(devui, () => answerAndFinish(devui, again, true));
    expect([view.status, spent]).toEqual(["completed", { requests: 0, tools: ["get_weather Lisbon"] }]);
  });

  it("stops, and reaches no model, when its parent is deleted during a pause", async () => {
    const { run } = await devui.run("plain", "tools=1");
    change("plain.ts", DEBUG_ENTITIES["guarded.ts"]);
    const again = await post(run, "replay");
    await devui.until(again);
    await devui.fetch(`/chat/conversations/${run.conversationId}`, { method: "DELETE" });
    await devui.restart();
    const { view, spent } = await spentBy(devui, () => answerAndFinish(devui, again, true));
    expect([view.status, spent.requests]).toEqual(["cancelled", 0]);
  });

  it("is a Response over the API, incomplete where it stopped", async () => {
    const original = await devui.json("/v1/responses", { model: "plain", input: "tools=1 tokens=2" });
    const again = () =>
      devui.fetch(`/api/responses/${original.id}/replay`, { method: "POST" }).then((reply) => reply.json());
    const same = await again();
    expect(same).toMatchObject({ status: "completed", metadata: { trace_id: expect.any(String) } });
    expect([same.id === original.id, same.output.at(-1).content[0].text]).toEqual([false, "w0 w1 "]);
    change("plain.ts", plainAgent({ instructions: "Be brief." }));
    const stopped = await again();
    expect(stopped).toMatchObject({ status: "incomplete", incomplete_details: { reason: "replay_differs" } });
    expect(await devui.json(`/v1/responses/${stopped.id}`)).toEqual(stopped);
  });

  it("is refused where a tool would call a model through another library", async () => {
    const execute = `() => trace.getTracer("other").startSpan("chat", { attributes: { "gen_ai.operation.name": "chat" } }).end()`;
    const api = createRequire(import.meta.url).resolve("@opentelemetry/api");
    change(
      "mixed.ts",
      `const { trace } = require(${JSON.stringify(api)}); ${plainAgent({ tool: `{ execute: ${execute} }` })}`,
    );
    const { run } = await devui.run("mixed", "tools=1");
    await expect(post(run, "replay")).rejects.toThrow(/409.*get_weather.* calls a model through another library/);
    expect((await replay(run, { tools: "recorded" })).run.status).toBe("completed");
  });

  const ASK = `const { fetch } = globalThis;
    const ask = (path, body) => fetch(process.env.OPENAI_BASE_URL + path, { method: "POST", body: JSON.stringify(body) }).then(() => "asked");
    const askModel = () => ask("/chat/completions?key=k", { model: "m", messages: [{ role: "user", content: "hi" }] });`;

  it("stops where a tool would call a model and leave no span, unless it may go live", async () => {
    change("direct.ts", ASK + plainAgent({ tool: `{ execute: () => askModel().catch(() => "asked") }` }));
    const { run } = await devui.run("direct", "tools=1");
    const { view, spent } = await replay(run);
    expect([view.status, spent]).toEqual(["cancelled", NOTHING]);
    expect(view.debug.differences).toMatchObject([
      { action: "stop", path: expect.stringContaining("get_weather"), url: `${devui.model.url}/chat/completions` },
    ]);
    const live = await replay(run, { onDifference: "live" });
    expect([live.view.status, live.spent.requests]).toEqual(["completed", 1]);
  });

  it("of a function answers our agents inside it, and never lets it call a model itself", async () => {
    const wrapper = (before) =>
      `${ASK} import { agent } from "./plain.ts"; export default async (text) => { ${before}; return (await agent.run(text)).text; };`;
    change("wrapper.ts", wrapper(""));
    const { run } = await devui.run("wrapper", "tokens=1");
    expect(await replay(run)).toMatchObject({ run: { status: "completed" }, spent: NOTHING });
    change("wrapper.ts", wrapper("await askModel()"));
    expect(await replay(run)).toMatchObject({ run: { status: "cancelled" }, spent: NOTHING });

    change("bare.ts", `${ASK} export default askModel;`);
    await expect(post((await devui.run("bare", "hi")).run, "replay")).rejects.toThrow(/409.*no call to answer/);
  });

  it("is refused for a run that began at a checkpoint, or ran a tool alone", async () => {
    const { run } = await devui.run("branching", { value: "hi" });
    const { checkpoints } = await devui.json(`/api/runs/${run.id}/checkpoints`);
    const forked = await devui.until(await post(run, "fork", { checkpointId: checkpoints[1].id }));
    await expect(post(forked.run, "replay")).rejects.toThrow(/409.*began at a checkpoint/);
    const alone = await devui.json("/api/entities/plain/tool-runs", {
      name: "get_weather",
      arguments: { city: "Oslo" },
    });
    await expect(post((await devui.until(alone)).run, "replay")).rejects.toThrow(/409.*tool alone/);
  });

  it("is refused, with the reason, for a run without content or still going", async () => {
    change("private.ts", plainAgent({ agent: "telemetry: { enableSensitiveData: false }" }));
    await expect(post((await devui.run("private", "hi")).run, "replay")).rejects.toThrow(
      /409.*captured without content/,
    );
    const going = await devui.begin("plain", "delay=20000");
    await expect(post(going, "replay")).rejects.toThrow(/409.*still going/);
    await devui.json(`/chat/runs/${going.id}/cancel`, {});
  });
});

describe("a fork", () => {
  it("goes live at a model call, with the edits holding for the rest of the run", async () => {
    const { run } = await devui.run("plain", "tools=2 tokens=1");
    const [, second] = await spansOf(run, "model");
    const { request } = await devui.json(`/api/runs/${run.id}/calls/${second.id}`);
    const texts = [{ message: 0, part: 0, was: request.messages[0].parts[0].content, text: "tools=2 tokens=4" }];
    const edit = { instructions: "Shout.", model: "openai-compatible/other", settings: { temperature: 0.5 }, texts };
    const { run: forked, view, spent } = await fork(run, second, edit);
    expect(spent).toEqual({ requests: 2, tools: ["get_weather Lisbon"] });
    expect(wordsOf(view)).toEqual(["w0 w1 w2 w3 "]);
    expect(forked).toMatchObject({ parentRunId: run.id, origin: "fork" });
    expect(devui.model.stats.lastBody).toMatchObject({ model: "other", temperature: 0.5 });
    expect(devui.model.stats.lastBody.messages[0].content).toBe("Shout.");
  });

  it("of a fork keeps the edits that had taken effect, and no later ones", async () => {
    const { run } = await devui.run("plain", "tools=2 tokens=1");
    const { run: shouting } = await fork(run, (await spansOf(run, "model"))[1], { instructions: "Shout." });
    const [first, , third] = await spansOf(shouting, "model");
    const sent = () => [devui.model.stats.lastBody.model, devui.model.stats.lastBody.messages[0].content];

    const { view, spent } = await fork(shouting, third, { model: "openai-compatible/other" });
    expect([sent(), spent.requests, view.debug.differences]).toEqual([["other", "Shout."], 1, []]);
    await fork(shouting, (await spansOf(shouting, "tool"))[1], { result: "hail" });
    expect(sent()).toEqual(["scripted", "Shout."]);
    await fork(shouting, first, {});
    expect(sent()).toEqual(["scripted", "Report the weather."]);
  });

  it("runs a tool on new arguments, or takes a new result, and leaves the call beside it alone", async () => {
    const { run } = await devui.run("plain", "tools=1 parallel=2");
    const [first] = await spansOf(run, "tool");
    const moved = await fork(run, first, { arguments: { city: "Oslo" } });
    expect(moved.spent).toEqual({ requests: 1, tools: ["get_weather Oslo"] });
    expect(resultsOf(moved.view).map((text) => JSON.parse(text).city)).toEqual(["Oslo", "Lisbon"]);

    const told = await fork(run, first, { result: "hail" });
    expect(told.spent).toEqual({ requests: 1, tools: [] });
    expect(devui.model.stats.lastBody.messages.at(-2).content).toBe("hail");
  });

  it("needs a new approval to run a guarded tool, with the same arguments or others", async () => {
    const { run } = await answerAndFinish(devui, await devui.begin("guarded", "tools=1"), true);
    const [call] = await spansOf(run, "tool");
    for (const [edit, city] of [
      [{}, "Lisbon"],
      [{ arguments: { city: "Oslo" } }, "Oslo"],
    ]) {
      const forked = await post(run, `calls/${call.id}/fork`, edit);
      const { view } = await devui.until(forked);
      expect(pendingRequests(view)[0].call.arguments).toContain(city);
      expect((await spentBy(devui, () => answerAndFinish(devui, forked, true))).spent.tools).toEqual([
        `get_weather ${city}`,
      ]);
    }
  });

  it("runs a call on a new approval, though an earlier one had the same id and arguments", async () => {
    change(
      "same-id.ts",
      `import { Agent, tool } from "agent-devui";
      const finish = { type: "finish", finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} } };
      const call = { type: "tool-call", toolCallId: "call_0", toolName: "pay", input: "{}" };
      const model = { specificationVersion: "v3", provider: "p", modelId: "m", doStream: async ({ prompt }) => ({
        stream: ReadableStream.from([prompt.length < 5 ? call : { type: "text-delta", id: "0", delta: "done" }, finish]) }) };
      export const agent = new Agent({ name: "same", model, tools: [tool({ name: "pay", needsApproval: true, execute: () => console.log("ran pay") })] });`,
    );
    const approveSecond = async (run) => {
      await devui.until(run, (view) => resultsOf(view).length === 1 && view.status === "paused");
      return answerAndFinish(devui, run, true);
    };
    const { run } = await devui.run("same-id", "go");
    await devui.json(`/chat/runs/${run.id}/answers`, { answers: { call_0: true } });
    await approveSecond(run);
    expect((await replay(run)).spent.tools).toEqual([]);
    const [, second] = await spansOf(run, "tool");
    const { view, spent } = await spentBy(devui, async () => approveSecond(await post(run, `calls/${second.id}/fork`)));
    expect([view.status, spent.tools]).toEqual(["completed", ["pay"]]);
  });

  it("reaches a call inside an agent that serves as a tool", async () => {
    const { run } = await devui.run("nested", "go");
    const last = (await spansOf(run, "model")).findLast(({ provider }) => provider === "openai");
    const { view, spent } = await fork(run, last, { result: "edited" });
    expect(wordsOf(view)[0]).toMatch(/^Heard: (edited\| w0 w1 |w0 \| edited)$/);
    expect(spent).toEqual(NOTHING);
  });

  it("hands the provider's own data back with the replayed replies", async () => {
    change(
      "signed.ts",
      `
      import { Agent, tool } from "agent-devui";
      const finish = { type: "finish", finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} } };
      const first = [{ type: "reasoning-delta", id: "0", delta: "Hm", providerMetadata: { p: { signature: "s1" } } }, { type: "tool-call", toolCallId: "c", toolName: "t", input: "" }];
      const model = { specificationVersion: "v3", provider: "p", modelId: "m", doStream: async ({ prompt }) => ({
        stream: ReadableStream.from([...(prompt.length === 1 ? first : [{ type: "text-delta", id: "0", delta: JSON.stringify(prompt[1].content[0].providerOptions) }]), finish]) }) };
      export const agent = new Agent({ name: "signed", model, tools: [tool({ name: "t", execute: () => 1 })] });`,
    );
    const { run } = await devui.run("signed", "go");
    const { view } = await fork(run, (await spansOf(run, "model"))[1], {});
    expect(wordsOf(view)).toEqual(['{"p":{"signature":"s1"}}']);
  });

  it("refuses an edit that does not fit the call", async () => {
    const { run } = await devui.run("plain", "tools=1");
    const [[call], [agent]] = [await spansOf(run, "tool"), await spansOf(run, "agent")];
    await expect(post(run, `calls/${call.id}/fork`, { model: "a/b" })).rejects.toThrow(/400.*no model to edit/);
    await expect(post(run, `calls/${call.id}/fork`, { arguments: 3 })).rejects.toThrow(/400.*JSON object/);
    await expect(post(run, `calls/${agent.id}/fork`)).rejects.toThrow(/404.*not a model or tool call/);
  });

  it("regenerates a turn, or sends another message in its place", async () => {
    const first = await devui.run("plain", "tokens=1");
    const { run } = await devui.run("plain", "tokens=2", first.run.conversationId);
    const said = () => devui.model.stats.lastBody.messages.slice(1).map(({ content }) => content);
    await untilOver(
      devui,
      await post(run, "rerun", { input: { kind: "messages", messages: [textMessage("user", "other")] } }),
    );
    expect(said()).toEqual(["tokens=1", "w0 ", "other"]);
    await untilOver(devui, await post(run, "rerun"));
    expect(said()).toEqual(["tokens=1", "w0 ", "tokens=2"]);
  });
});
