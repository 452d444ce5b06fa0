import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applyEvents, emptyRun, pendingRequests } from "../protocol/run-view.ts";
import { REPO } from "../testing/devui.ts";
import { devuiForTest, PATIENTLY } from "../testing/fixture.ts";
import { LiveClient, rowsOf } from "../testing/live-client.ts";
import { followersOf, senderOf, sourcesOf } from "../trace/links.ts";
import { buildTree } from "../trace/tree.ts";

const source = (body) => `
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";
const relay = (id) => executor({ id, run: (message, ctx) => ctx.send(message) });
const asker = (id) => executor({
  id,
  run: (_, ctx) => ctx.request({ question: id }, z.object({ amount: z.number().max(10) })),
  onAnswer: ({ amount }, _, ctx) => ctx.send(amount),
});
${body}`;

const TWO_QUESTIONS = source(`
const start = executor({ id: "start", input: z.string(), run(text, ctx) {
  ctx.state.set("since", new Date(0));
  ctx.send({ text, at: new Date(0) });
} });
const [left, right] = [asker("left"), asker("right")];
const sum = executor({ id: "sum", run: (amounts, ctx) => ctx.output([amounts, ctx.state.get("since").getTime()]) });
export default new WorkflowBuilder({ name: "two", start }).addFanOut(start, [left, right]).addFanIn([left, right], sum).build();`);

const nested = (id) =>
  source(`
const [first, ask] = [relay("first"), asker("${id}")];
const child = new WorkflowBuilder({ name: "child", start: first }).addEdge(first, ask).build();
export default new WorkflowBuilder({ name: "parent", start: child }).build();`);

const outputsOf = (view) => view.items.filter(({ kind }) => kind === "output").map(({ data }) => data);
const stepsOf = (view) => view.items.filter(({ kind }) => kind === "step").map(({ executorId }) => executorId);
const post = (devui, run, answers) => devui.fetch(`/chat/runs/${run.id}/answers`, { json: { answers } });
async function answerFirst(devui, { run, view }, answer) {
  await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [pendingRequests(view)[0].id]: answer } });
  return devui.until(run);
}

describe("a workflow in the DevUI", () => {
  it("is one run and one trace across a restart, with each request used once", async () => {
    const devui = await devuiForTest({ files: { "w.ts": TWO_QUESTIONS } });
    const first = await devui.run("w", { value: "0" });
    const [left, right] = pendingRequests(first.view);
    const half = await answerFirst(devui, first, { amount: 1 });
    expect(pendingRequests(half.view)).toEqual([right]);

    await devui.restart("SIGKILL");
    const { run } = first;
    expect((await post(devui, run, { [left.id]: { amount: 1 } })).status).toBe(400);
    const wrong = await post(devui, run, { [right.id]: { amount: 11 } });
    expect((await wrong.json()).error.param).toBe("amount");
    expect((await devui.until(run)).events).toEqual(half.events);

    const { view } = await answerFirst(devui, half, '{"amount": 2}');
    expect(outputsOf(view)).toEqual([[[1, 2], 0]]);
    expect(stepsOf(view)).toEqual(["start", "left", "right", "left", "right", "sum"]);
    const spans = await rowsOf(devui, run.traceId);
    const named = (name) => spans.filter((span) => span.name === name);
    const [session, ...otherSessions] = named("workflow.session");
    expect(otherSessions).toEqual([]);
    expect(session.events.map(({ name }) => name)).toEqual(["session.started", "session.completed"]);
    expect(named("workflow.run").map(({ parentId }) => parentId)).toEqual(Array(3).fill(session.id));
    expect(named("executor.process sum")[0].links).toHaveLength(2);
  });

  it("forks from a half-filled fan-in, twice, and the forks outlive the original", async () => {
    const devui = await devuiForTest({ files: { "w.ts": TWO_QUESTIONS } });
    const { run } = await answerFirst(devui, await devui.run("w", { value: "x" }), { amount: 1 });
    const { checkpoints } = await devui.json(`/api/runs/${run.id}/checkpoints`);
    const checkpointId = checkpoints.at(-1).id;
    expect(await devui.json(`/api/runs/${run.id}/checkpoints/${checkpointId}`)).toMatchObject({
      state: { since: "1970-01-01T00:00:00.000Z" },
      buffered: [{ sourceId: "left", targetId: "sum", data: 1 }],
      requests: [{ executorId: "right" }],
    });

    const fork = async () => devui.until(await devui.json(`/api/runs/${run.id}/fork`, { checkpointId }));
    const forks = [await fork(), await fork()];
    await devui.fetch(`/chat/conversations/${run.conversationId}`, { method: "DELETE" });
    for (const [amount, paused] of forks.entries()) {
      expect(paused.run.parentRunId).toBe(run.id);
      expect(outputsOf((await answerFirst(devui, paused, { amount })).view)).toEqual([[[1, amount], 0]]);
    }
  });

  it("forks with an edited message, keeps its types, and refuses one that does not fit", async () => {
    const file = source(`
      const a = executor({ id: "a", run: (_, ctx) => ctx.send({ n: 1, at: new Date(5) }) });
      const b = executor({ id: "b", input: z.object({ n: z.number(), at: z.date() }), run: ({ n, at }, ctx) => ctx.output(n + +at) });
      export default new WorkflowBuilder({ start: a }).addEdge(a, b).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file } });
    const { run } = await devui.run("w", { value: "go" });
    const checkpointId = (await devui.json(`/api/runs/${run.id}/checkpoints`)).checkpoints[1].id;
    const fork = (n, index = 0) =>
      devui.fetch(`/api/runs/${run.id}/fork`, {
        json: { checkpointId, edits: [{ index, data: { n, at: new Date(5) } }] },
      });

    expect((await (await fork("two")).json()).error.param).toBe("n");
    expect((await fork(2, 7)).status).toBe(400);
    const { view } = await devui.until(await (await fork(20)).json());
    expect([stepsOf(view), outputsOf(view)]).toEqual([["b"], [25]]);
    expect(outputsOf((await devui.until(run)).view)).toEqual([6]);
  });

  it("names a nested step that changed since the pause, and goes on once it is back", async () => {
    const devui = await devuiForTest({ files: { "w.ts": nested("ask") } });
    const paused = await devui.run("w", { value: "go" });
    const [request] = pendingRequests(paused.view);
    expect(request.executorId).toBe("child/ask");
    devui.project.write({ "w.ts": nested("renamed") });
    await devui.restart();
    const refusal = await post(devui, paused.run, { [request.id]: { amount: 1 } });
    expect((await refusal.json()).error.message).toContain('"child/ask" was removed');
    devui.project.write({ "w.ts": nested("ask") });
    await devui.restart();
    expect((await answerFirst(devui, paused, { amount: 1 })).view.status).toBe("completed");
  });

  it("goes on after a restart when its agents and sub-workflows have no names", async () => {
    const unnamed = source(`
import { Agent, offlineModel } from "agent-devui";
const agent = new Agent({ model: offlineModel(() => "hello") });
const child = new WorkflowBuilder({ start: asker("ask") }).build();
export default new WorkflowBuilder({ start: agent }).addEdge(agent, child).build();`);
    const devui = await devuiForTest({ files: { "unnamed.ts": unnamed } });
    const paused = await devui.run("unnamed", "hi");
    await devui.restart();
    const { view } = await answerFirst(devui, paused, { amount: 1 });
    expect([view.status, stepsOf(view)[0], stepsOf(view).at(-1)]).toEqual(["completed", "agent_1", "workflow_1/ask"]);
  });

  it("stops an endless loop of instant steps", async () => {
    const file = source(`const a = relay("a");
      export default new WorkflowBuilder({ start: a, maxIterations: 1e9 }).addEdge(a, a).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file } });
    const run = await devui.begin("w", { value: "go" });
    await devui.until(run, (view) => view.superstep > 0);
    expect((await devui.json(`/chat/runs/${run.id}/cancel`, {})).status).toBe("cancelled");
  });

  it("checks input again on a fresh worker when the first one ends meanwhile, but only once", async () => {
    const file = source(`import { existsSync, writeFileSync } from "node:fs";
      const input = z.string().refine((text) => {
        if (text === "once" && existsSync("crashed")) return true;
        writeFileSync("crashed", "");
        process.exit(3);
      });
      export default new WorkflowBuilder({ start: executor({ id: "a", input, run() {} }) }).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file } });
    expect((await devui.run("w", { value: "once" })).view.status).toBe("completed");
    await expect(devui.run("w", { value: "always" })).rejects.toThrow("exited with code 3");
  });

  it("shows 50 instant steps in their order, and a join of three with its links both ways", async () => {
    const file = source(`
      const [chain, branches] = [Array.from({ length: 50 }, (_, i) => relay("s" + i)), ["x", "y", "z"].map(relay)];
      export default new WorkflowBuilder({ start: chain[0] })
        .addChain(chain).addFanOut(chain[49], branches).addFanIn(branches, relay("join")).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file } });
    const { run, view } = await devui.run("w", { value: "go" });
    const tree = buildTree((await rowsOf(devui, run.traceId)).reverse());
    const steps = tree.nodes.filter(({ row }) => row.name.startsWith("executor.process"));
    const idsOf = (nodes) => nodes.map(({ row }) => row.name.split(" ")[1]);
    expect(idsOf(steps)).toEqual(stepsOf(view));
    const senders = sourcesOf(tree, steps[53]).map(senderOf);
    expect(idsOf(senders)).toEqual(["x", "y", "z"]);
    expect(idsOf(senders.flatMap((sender) => followersOf(tree, sender)))).toEqual(["join", "join", "join"]);
  });

  it("labels what JSON cannot hold, and gives the error inside an AggregateError", async () => {
    const file = source(`
      const start = executor({ id: "a", async run(_, ctx) {
        const people = Array.from({ length: 20 }, (_, id) => ({ id: BigInt(id) }));
        for (const person of people) person.friends = people.filter((other) => other !== person);
        ctx.output(people[0]);
        await Promise.any([Promise.reject(new RangeError("inner"))]);
      } });
      export default new WorkflowBuilder({ start }).build();`);
    const { view } = await (await devuiForTest({ files: { "w.ts": file } })).run("w", { value: "go" });
    const text = JSON.stringify(outputsOf(view));
    expect(text).toContain("[Circular]");
    expect(text.match(/BigInt/g)).toHaveLength(20);
    expect(view.error.cause).toMatchObject({ type: "RangeError", message: "inner" });
  });

  it("fails and stops a run that produces too large a value, and keeps its worker", async () => {
    const file = source(`let stopped = false;
      const start = executor({ id: "a", input: z.boolean(), async run(floods, ctx) {
        if (!floods) return ctx.output(stopped);
        ctx.signal.onabort = () => { stopped = true; };
        ctx.output("x".repeat(2 ** 27));
        await new Promise(() => {});
      } });
      export default new WorkflowBuilder({ start }).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file } });
    const { view } = await devui.run("w", { value: true });
    expect([view.status, view.error.message]).toEqual(["failed", expect.stringContaining("128 MiB")]);
    expect(view.items).toMatchObject([{ kind: "step", status: "stopped" }]);
    const next = await devui.run("w", { value: false });
    expect(outputsOf(next.view)).toEqual([true]);
    expect(await (await devui.fetch(`/api/traces/${next.run.traceId}/otlp`)).text()).toContain("service.name");
  });

  it("cuts off a tab that stops reading, which can then catch up, and holds up no other", async () => {
    const file = source(`
      const ask = (ctx) => ctx.request("More?", z.boolean());
      const start = executor({ id: "a", run: (_, ctx) => ask(ctx), onAnswer: (_, __, ctx) => (ctx.output("x".repeat(4e6)), ask(ctx)) });
      export default new WorkflowBuilder({ start }).build();`);
    const devui = await devuiForTest({ files: { "w.ts": file }, args: [] });
    const paused = await devui.run("w", { value: "go" });
    const follow = async (after) => {
      const tab = await LiveClient.connect(devui);
      tab.follow("run", paused.run.id, after);
      await expect.poll(() => tab.events.length, PATIENTLY).toBeGreaterThan(0);
      return tab;
    };
    const [stalled, healthy] = [await follow(0), await follow(0)];
    stalled.socket.pause();
    const viewOf = (tab) => applyEvents(emptyRun(), tab.events);
    for (let round = 1; round <= 10; round++) {
      await post(devui, paused.run, { [pendingRequests(viewOf(healthy))[0].id]: true });
      await expect
        .poll(() => healthy.events.filter(({ status }) => status === "paused").length, PATIENTLY)
        .toBe(round + 1);
    }
    stalled.socket.resume();
    await expect.poll(() => stalled.socket.readyState, PATIENTLY).toBe(stalled.socket.CLOSED);
    const resumed = await follow(stalled.events.length);
    const all = () => [...stalled.events, ...resumed.events].map(({ type }) => type);
    await expect.poll(all, PATIENTLY).toEqual(healthy.events.map(({ type }) => type));
  });

  it("runs the samples", async () => {
    const devui = await devuiForTest({ dir: join(REPO, "agents") });
    const textsOf = ({ items }) => items.filter(({ kind }) => kind === "text").map(({ text }) => text);
    expect(outputsOf((await devui.run("ticket_triage", { value: { message: "The site is down" } })).view)[0]).toContain(
      "on-call",
    );

    const research = (await devui.run("city_research", { value: { city: "Warsaw" } })).view;
    expect([textsOf(research), outputsOf(research)]).toEqual([[expect.stringContaining("Warsaw")], []]);

    let notes = await devui.run("release_notes", { value: {} });
    for (const note of ["One.", "Two."]) notes = await answerFirst(devui, notes, { decision: "revise", note });
    notes = await answerFirst(devui, notes, { decision: "publish" });
    expect(notes.view.items.filter(({ kind }) => kind === "request")).toHaveLength(3);
    expect(outputsOf(notes.view)).toEqual([expect.stringMatching(/^## Version 2.4.0.*One.*Two/s)]);

    let desk = await devui.run("travel_desk", "Please rebook KX42PL.");
    for (const answer of [true, "And where is my bag?", ""]) desk = await answerFirst(devui, desk, answer);
    expect([desk.view.status, ...textsOf(desk.view)]).toEqual([
      "completed",
      "Done. You are on the 16:20 flight.",
      "Your bag is **checked in at Lisbon**.",
    ]);
  });
});

it("shows which step hangs, while it does and after it is stopped", async () => {
  const hanging = source(`
const [start, stuck] = [relay("start"), executor({ id: "stuck", run() { for (;;); } })];
export default new WorkflowBuilder({ start }).addEdge(start, stuck).build();`);
  const devui = await devuiForTest({ files: { "hanging.ts": hanging } });
  const run = await devui.begin("hanging", { value: 1 });
  const steps = ({ items }) => items.flatMap((item) => (item.kind === "step" ? [[item.executorId, item.status]] : []));
  const { view } = await devui.until(run, (view) => steps(view).length === 2);
  expect(steps(view)).toEqual([
    ["start", "completed"],
    ["stuck", "running"],
  ]);
  await devui.json(`/chat/runs/${run.id}/cancel`, {});
  const rows = await rowsOf(devui, run.traceId);
  expect(rows.find(({ subject }) => subject === "stuck").tags).toMatchObject({ "devui.cancelled": true });
});
