import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { call, replies, say } from "../../testing/replies.ts";
import { Agent, executor, sequential, tool, WorkflowBuilder, workflowExecutor } from "../index.ts";

const relay = (id, more = {}) => executor({ id, run: (message, ctx) => ctx.send(message), ...more });
const sink = (id, input) => executor({ id, input, run: (message, ctx) => ctx.output([id, message]) });
const from = (start, options = {}) => new WorkflowBuilder({ name: "w", start, ...options });
const alone = (run, more = {}) => from(executor({ id: "a", run, ...more })).build();
const answer = (workflow, { checkpoints, requests }, value) =>
  workflow.resume(JSON.parse(JSON.stringify(checkpoints)), { answers: { [requests[0].id]: value } });
async function eventsOf(workflow, input, type) {
  const events = [];
  for await (const event of workflow.stream(input)) if (event.type === type) events.push(event);
  return events;
}

describe("routing", () => {
  const [a, b, c] = [relay("a"), sink("b"), sink("c")];

  it("takes the first true case of a switch, and skips one that throws", async () => {
    const cases = [{ when: (n) => n.no.such, to: b }, { when: async (n) => n > 1, to: c }, { to: sink("d") }];
    const workflow = from(a).addSwitch(a, cases).build();
    expect([(await workflow.run(2)).outputs, (await workflow.run(1)).outputs]).toEqual([[["c", 2]], [["d", 1]]]);
    expect((await eventsOf(workflow, 1, "warning"))[0].message).toContain("threw");
  });

  it("fans out to a selection, and fails on an unknown target", async () => {
    const workflow = from(a)
      .addFanOut(a, [b, c], { select: (ids) => ids })
      .build();
    expect((await workflow.run(["c"])).outputs).toEqual([["c", ["c"]]]);
    expect((await workflow.run([])).outputs).toEqual([]);
    await expect(workflow.run(["z"])).rejects.toThrow('chose "z"');
  });

  it("joins in the order of the sources, across supersteps and into a tuple", async () => {
    const [slow, late, quick] = [relay("slow"), relay("late"), relay("quick", { run: (_, ctx) => ctx.send(1) })];
    const join = sink("join", z.tuple([z.string(), z.number()]));
    const workflow = from(a).addFanOut(a, [slow, quick]).addEdge(slow, late).addFanIn([late, quick], join).build();
    expect((await workflow.run("x")).outputs).toEqual([["join", ["x", 1]]]);
    expect((await eventsOf(workflow, true, "warning"))[0].message).toContain('still waiting for "late"');
  });

  it("gives each target its own copy, and each executor one message at a time", async () => {
    const mark = (id) => executor({ id, run: (list, ctx) => ctx.send(Object.assign(list, { [list.length]: id })) });
    const log = [];
    const last = executor({
      id: "last",
      async run(list) {
        log.push(`start ${list}`);
        await sleep(2);
        log.push("end");
      },
    });
    const [x, y] = [mark("x"), mark("y")];
    await from(a).addFanOut(a, [x, y]).addEdge(x, last).addEdge(y, last).build().run([]);
    expect(log).toEqual(["start x", "end", "start y", "end"]);
  });

  it("fails a loop that does not end", async () => {
    await expect(from(a, { maxIterations: 5 }).addEdge(a, a).build().run(1)).rejects.toThrow("after 5 supersteps");
  });

  it("stops a step that ignores its signal, and aborts the other branches of one that fails", async () => {
    const stuck = executor({ id: "stuck", run: (_, ctx) => new Promise(() => signals.push(ctx.signal)) });
    const signals = [];
    await expect(
      from(stuck)
        .build()
        .run(1, { signal: AbortSignal.timeout(5) }),
    ).rejects.toThrow("timeout");
    const boom = executor({ id: "boom", run: () => Promise.reject(new Error("boom")) });
    await expect(from(a).addFanOut(a, [stuck, boom]).build().run(1)).rejects.toThrow("boom");
    expect(signals.at(-1).aborted).toBe(true);
  });

  it("publishes only the chosen outputs, and lets middleware change a message", async () => {
    const workflow = from(a, { outputFrom: [b], intermediateFrom: "all_other" })
      .addFanOut(a, [b, c])
      .build();
    expect(await eventsOf(workflow, 1, "intermediate")).toMatchObject([{ executorId: "c" }]);
    const double = (step, next) => {
      step.message *= 2;
      return next();
    };
    expect((await workflow.run(1, { middleware: [{ executor: double }] })).outputs).toEqual([["b", 4]]);
  });

  it.each([
    ["EDGE_DUPLICATION", '"a" to "b"', () => from(a).addEdge(a, b).addFanOut(a, [b, c])],
    ["GRAPH_CONNECTIVITY", '"b", "c"', () => from(a).addEdge(b, c)],
    [
      "TYPE_COMPATIBILITY",
      '"s" to "n"',
      (s = relay("s", { sends: z.string() })) => from(s).addEdge(s, sink("n", z.number())),
    ],
    ["TYPE_COMPATIBILITY", "a list of", () => from(a).addEdge(a, b).addFanIn([a, b], sink("n", z.string()))],
    ["OUTPUT_VALIDATION", '"b"', () => from(a, { outputFrom: [b] })],
    ["STRUCTURE", 'the id "a"', () => from(a).addEdge(a, relay("a"))],
    ["STRUCTURE", "exactly one default", () => from(a).addSwitch(a, [{ to: b }, { to: c }])],
    ["STRUCTURE", "two targets", () => from(a).addFanOut(a, [b])],
  ])("refuses a graph with %s, naming %s", (code, words, make) => {
    expect(() => make().build()).toThrow(expect.objectContaining({ code, message: expect.stringContaining(words) }));
  });
});

describe("state", () => {
  it("is fresh in each of two runs at once", async () => {
    const workflow = alone(async (n, ctx) => {
      ctx.state.set("seen", [...ctx.state.get("seen", []), n]);
      await sleep(2);
      ctx.output(ctx.state.get("seen"));
    });
    const results = await Promise.all([workflow.run(1), workflow.run(2)]);
    expect(results.map(({ outputs }) => outputs)).toEqual([[[1]], [[2]]]);
  });

  it.each([
    [[], (list) => list.push(1)],
    [{ deep: { n: 1 } }, ({ deep }) => deep.n++],
    [new Map(), (map) => map.set(1, 1)],
    [new Date(), (date) => date.setFullYear(1)],
  ])("refuses to change %o in place", async (value, change) => {
    const workflow = alone((_, { state }) => {
      state.set("k", value);
      change(state.get("k"));
    });
    await expect(workflow.run(1)).rejects.toThrow("are frozen");
  });

  it("refuses what a checkpoint could not hold", async () => {
    const workflow = alone((_, ctx) => ctx.state.set("k", { db: new (class Client {})() }));
    await expect(workflow.run(1)).rejects.toThrow('"k" cannot hold an instance of Client at db');
  });
});

describe("composition", () => {
  const asker = executor({
    id: "ask",
    input: z.number().transform((n) => n + 1),
    answer: z.number().refine((n) => n % 2 === 0, "must be even"),
    run: (n, ctx) => ctx.request(n),
    onAnswer: (reply, n, ctx) => ctx.output(reply + n),
  });
  const child = new WorkflowBuilder({ name: "child", start: asker }).build();

  it("keeps two paused runs of a sub-workflow apart", async () => {
    const twice = relay("twice", { run: (_, ctx) => [10, 20].forEach((n) => void ctx.send(n)) });
    const workflow = from(twice)
      .addChain([twice, child, sink("end")])
      .build();
    const first = await workflow.run(0);
    await expect(answer(workflow, first, 1)).rejects.toThrow("must be even");
    const second = await answer(workflow, first, 2);
    expect(second).toMatchObject({ status: "paused", outputs: [["end", 13]], requests: [{ data: 21 }] });
    expect(await answer(workflow, second, 4)).toMatchObject({ status: "completed", outputs: [["end", 25]] });
  });

  it("lets the parent answer for a person", async () => {
    const inner = workflowExecutor(child, { requests: "send", outputs: "output" });
    const oracle = relay("oracle", { run: (request, ctx) => ctx.send({ ...request, answer: 100 }) });
    expect((await from(inner).addEdge(inner, oracle).addEdge(oracle, inner).build().run(1)).outputs).toEqual([102]);
  });

  it("goes on with an agent once each of its calls is decided", async () => {
    const paid = [];
    const pay = tool({
      name: "pay",
      input: z.object({ n: z.number() }),
      needsApproval: true,
      execute: ({ n }) => paid.push(n),
    });
    const model = replies([call("pay", { n: 1 }), call("pay", { n: 2 })], say("done"));
    const workflow = from(new Agent({ name: "clerk", model, tools: [pay] })).build();
    const half = await answer(workflow, await workflow.run("pay"), false);
    expect([paid, half.requests.length]).toEqual([[], 1]);
    expect((await answer(workflow, half, true)).outputs[0].text).toBe("done");
    expect(paid).toEqual([2]);
  });

  it("is an agent, whose history carries a pause", async () => {
    const participants = [new Agent({ name: "a", model: replies(say("hello")) })];
    const agent = sequential({ name: "team", participants, review: true }).asAgent();
    const { history, requests } = await agent.run("hi");
    await expect(agent.run("more", { history })).rejects.toThrow("waiting for answers");
    expect((await agent.run([], { history, answers: { [requests[0].id]: "" } })).text).toBe("hello");

    const outer = from(agent).build();
    expect((await answer(outer, await outer.run("hi"), "")).outputs[0].text).toBe("hello");
    expect(() => child.asAgent()).toThrow("chatMessages");
  });
});
