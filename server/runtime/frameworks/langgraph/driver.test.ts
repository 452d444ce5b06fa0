import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { pendingRequests } from "../../../protocol/run-view.ts";
import { startCollector } from "../../../testing/collector.ts";
import { FRAMEWORKS, startWith } from "../../../testing/frameworks.ts";
import { rowsOf } from "../../../testing/live-client.ts";

const framework = FRAMEWORKS["LangGraph.js"];
const IMPORTS = `
import { Annotation, END, entrypoint, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { z } from "zod";`;

const files = {
  "essay.ts": `${IMPORTS}
    const State = z.object({ topic: z.string(), left: z.string().optional(), right: z.string().optional(), stars: z.number().optional() });
    const review = new StateGraph(State)
      .addNode("ask", ({ left }) => ({ stars: interrupt({ draft: left }, { responseSchema: z.number().max(5) }) }))
      .addEdge(START, "ask").compile();
    export const graph = new StateGraph(State)
      .addNode("a", ({ topic }) => { if (topic === "boom") throw new RangeError("no topic"); return { left: topic + "!" }; })
      .addNode("b", ({ topic }) => ({ right: topic + "?" }))
      .addNode("review", review)
      .addEdge(START, "a").addEdge(START, "b").addEdge(["a", "b"], "review").compile({ name: "essay" });`,
  "in-flow.ts": `import { executor, WorkflowBuilder } from "agent-devui";
    import { z } from "zod";
    import { graph } from "./essay.ts";
    const pick = executor({ id: "pick", input: z.string(), run: (topic, ctx) => ctx.send({ topic }) });
    const rate = executor({ id: "rate", run: ({ stars }, ctx) => ctx.output("*".repeat(stars)) });
    export const workflow = new WorkflowBuilder({ start: pick }).addChain([pick, graph, rate]).build();`,
  "counter.ts": `${IMPORTS}
    const State = Annotation.Root({ ...MessagesAnnotation.spec, turns: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) });
    const count = ({ turns, messages }) => ({ turns: 1, messages: [{ role: "assistant", content: turns + " turns, " + messages.length + " messages" }] });
    const inner = new StateGraph(MessagesAnnotation).addNode("wave", () => ({ messages: [["assistant", "hi"]] })).addEdge(START, "wave").compile();
    export default new StateGraph(State).addNode("count", count).addNode("inner", inner)
      .addEdge(START, "count").addEdge("count", "inner").compile({ checkpointer: new MemorySaver() });`,
  "breakpoint.ts": `${IMPORTS}
    export default new StateGraph(Annotation.Root({ n: Annotation() }))
      .addNode("one", ({ n }) => ({ n: n + 1 })).addNode("two", ({ n }) => ({ n: n * 10 }))
      .addEdge(START, "one").addEdge("one", "two").compile({ checkpointer: new MemorySaver(), interruptBefore: ["two"] });`,
  "reviewed.ts": `${IMPORTS}
    const review = { actionRequests: [{ name: "send", args: { to: "a" } }, { name: "wipe", args: {} }], reviewConfigs: [] };
    export default new StateGraph(Annotation.Root({ decisions: Annotation() }))
      .addNode("gate", () => interrupt(review)).addEdge(START, "gate").compile();`,
  "functional.ts": `${IMPORTS} export default entrypoint("double", async (n) => n * 2);`,
  "uncompiled.ts": `${IMPORTS} export default new StateGraph(MessagesAnnotation);`,
};

let devui: Awaited<ReturnType<typeof startWith>>;
beforeAll(async () => {
  devui = await startWith(framework, { files });
});
afterAll(() => devui.close());

const itemsOf = ({ view }, kind) => view.items.filter((item) => item.kind === kind);
const stepsOf = (log) => itemsOf(log, "step").map(({ executorId, status }) => `${executorId} ${status}`);
const answer = ({ run, view }, value) =>
  devui.fetch(`/chat/runs/${run.id}/answers`, { json: { answers: { [pendingRequests(view)[0].id]: value } } });

test("a graph is described with its joins, subgraphs and input", async () => {
  const { definition, inputSchema } = (await devui.json("/chat/entities/essay")).info;
  expect(inputSchema.properties.topic).toEqual({ type: "string" });
  expect(definition).toMatchObject({
    start_executor_id: "__start__",
    executors: { review: { workflow: { start_executor_id: "ask" } } },
  });
  expect(definition.edge_groups.find(({ type }) => type === "FanInEdgeGroup").edges).toHaveLength(2);
  const refused = await devui.fetch("/chat/runs", {
    json: { entityId: "essay", input: { kind: "value", value: { topic: 1 } } },
  });
  expect((await refused.json()).error.param).toBe("topic");
});

test("nodes and edges are reported, and an interrupt in a subgraph is a form that outlasts a restart", async () => {
  const paused = await devui.run("essay", { value: { topic: "tea" } });
  expect(pendingRequests(paused.view)).toMatchObject([{ data: { draft: "tea!" }, schema: { maximum: 5 } }]);
  const rows = await rowsOf(devui, paused.run.traceId);
  const edges = rows.filter(({ category }) => category === "routing");
  expect(edges.map(({ tags }) => `${tags["message.source_id"]} ${tags["devui.delivered_to"]}`).sort()).toEqual([
    "__start__ a",
    "__start__ b",
    "a review",
    "b review",
  ]);
  expect(rows.find(({ subject }) => subject === "ask").tags).toMatchObject({
    "devui.workflow_path": "review",
    "devui.paused": true,
  });

  await devui.restart();
  expect((await answer(paused, 9)).status).toBe(400);
  await answer(paused, 4);
  const ended = await devui.until(paused.run);
  expect(itemsOf(ended, "output")).toMatchObject([{ data: { left: "tea!", right: "tea?", stars: 4 } }]);
  expect(stepsOf(ended).filter((step) => step.startsWith("a "))).toEqual(["a completed"]);
}, 60_000);

test("the node that throws is the one that failed", async () => {
  const failed = await devui.run("essay", { value: { topic: "boom" } });
  expect(failed.view.error).toMatchObject({ type: "RangeError", message: "no topic" });
  expect(stepsOf(failed).filter((step) => step.endsWith("failed"))).toEqual(["a failed"]);
});

test("a graph without messages is a step that takes and sends values", async () => {
  const paused = await devui.run("in-flow", { value: "tea" });
  await answer(paused, 3);
  expect(itemsOf(await devui.until(paused.run), "output").at(-1).data).toBe("***");
});

test("with a checkpointer, state lasts for the conversation, and no message comes twice", async () => {
  const { run } = await devui.run("counter", "one");
  const texts = (log) => itemsOf(log, "text").map(({ text }) => text);
  expect(texts(await devui.run("counter", "two", run.conversationId))).toEqual(["1 turns, 4 messages", "hi"]);
  expect(texts(await devui.run("counter", "other"))).toEqual(["0 turns, 1 messages", "hi"]);
});

test("a static breakpoint waits to be continued", async () => {
  const paused = await devui.run("breakpoint", { value: { n: 1 } });
  expect(pendingRequests(paused.view)[0].data).toContain("Next: two");
  await answer(paused, {});
  expect(itemsOf(await devui.until(paused.run), "output")).toMatchObject([{ data: { n: 20 } }]);
});

test("a review in the form of LangChain's middleware is one approval per call", async () => {
  const { run, view } = await devui.run("reviewed", { value: { decisions: [] } });
  const [send, wipe] = pendingRequests(view);
  expect(send).toMatchObject({ kind: "approval", call: { name: "send", arguments: '{"to":"a"}' } });
  await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [wipe.id]: false, [send.id]: true } });
  expect(itemsOf(await devui.until(run), "output")[0].data.decisions).toMatchObject([
    { type: "approve" },
    { type: "reject" },
  ]);
});

test("an entrypoint runs, and a graph that is not compiled is told so", async () => {
  expect(itemsOf(await devui.run("functional", { value: 21 }), "output")).toMatchObject([{ data: 42 }]);
  expect((await devui.json("/chat/entities/uncompiled")).error.message).toContain("Export what its compile() returns.");
});

test("LangSmith gets nothing unless the user switched it on", async () => {
  const langSmith = await startCollector("http", () => ({ body: "{}" }));
  const own = await startWith(framework, {
    env: { LANGSMITH_ENDPOINT: langSmith.url, LANGSMITH_API_KEY: "unused", LANGCHAIN_CALLBACKS_BACKGROUND: "false" },
    files: { "off.ts": framework.source(), "on/agent.ts": framework.source(), "on/.env": "LANGSMITH_TRACING=true" },
  });
  onTestFinished(() => own.close());
  await own.run("off", "UNASKED");
  await own.run("on", "WANTED");
  await expect.poll(() => langSmith.text(), { timeout: 15_000 }).toContain("WANTED");
  expect(langSmith.text()).not.toContain("UNASKED");
}, 60_000);
