import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Devui } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { buildTree } from "../tree.ts";
import { remarksOn } from "./endings.ts";
import { executionsIn } from "./executions.ts";
import { explainDelivery } from "./explain.ts";
import { activityFromEvents } from "./from-events.ts";
import { activityFromSpans } from "./from-spans.ts";
import { locateSpan } from "./locate.ts";
import { toMermaid } from "./mermaid.ts";
import { allEdges, ruleOf, shapeOf } from "./shape.ts";
import { stateOf } from "./state.ts";

const PRELUDE = `
  import { executor, WorkflowBuilder } from "agent-devui";
  import { z } from "zod";
  const relay = (id, input) => executor({ id, input, run: (value, ctx) => ctx.send(value) });
  const [a, b, c, d] = ["a", "b", "c", "d"].map((id) => relay(id, id === "a" ? z.number() : undefined));
  const from = (start) => new WorkflowBuilder({ name: "Test", start });`;

const WORKFLOWS = {
  switch: `from(a).addSwitch(a, [{ when: (n) => n.no.such, to: b }, { when: (n) => n === 1, to: c },
    { when: (n) => n < 3, to: d }, { to: relay("e") }])`,
  select: `from(a).addFanOut(a, [b, relay("text", z.string()), c], { select: (n) => (n ? ["b", "text"] : []) })`,
  addressed: `((s) => from(s).addEdge(s, b).addFanOut(s, [c, d]))(
    executor({ id: "s", input: z.number(), run: (n, ctx) => ctx.send(n, { to: "c" }) }))`,
  join: `from(a).addEdge(a, b).addEdge(b, c, { when: (n) => n > 0 }).addFanIn([a, c], d)`,
  loop: `((s) => from(s).addEdge(s, s, { when: (n) => n > 0 }))(executor({ id: "s", input: z.number(), run: (n, ctx) => ctx.send(n - 1) }))`,
  throws: `from(a).addEdge(a, b, { when: () => { throw new RangeError("no"); } })`,
  crashes: `from(a).addFanOut(a, [executor({ id: "slow", run: () => new Promise(() => {}) }),
    executor({ id: "bad", run: () => { throw new TypeError("no"); } })])`,
  nested: `from(a).addEdge(a, new WorkflowBuilder({ name: "inner", start: a })
    .addEdge(a, executor({ id: "ask", run: (n, ctx) => ctx.request(n, z.string()), onAnswer: (s, _, ctx) => ctx.output(s) }))
    .build())`,
};

let devui: Devui;
beforeAll(async () => {
  const files = Object.entries(WORKFLOWS).map(([id, code]) => [
    `${id}.ts`,
    `${PRELUDE}\nexport const workflow = ${code}.build();`,
  ]);
  devui = await Devui.start({ files: Object.fromEntries(files) });
}, 60_000);
afterAll(() => devui.close());

async function read({ run, events }) {
  const rows = await rowsOf(devui, run.traceId);
  const tree = buildTree(rows);
  const [execution] = executionsIn(tree);
  const { span } = await devui.json(`/api/traces/${run.traceId}/spans/${execution.row.id}`);
  const shape = shapeOf(JSON.parse(span.attributes["workflow.definition"]));
  const activity = activityFromSpans(shape, [execution]);
  const at = (step?) => {
    const state = stateOf(shape, activity, { step });
    const edges = allEdges(shape).map((edge) => {
      const { outcome, deliveries } = state.edges.get(edge.key);
      const why = deliveries.length > 0 && explainDelivery(edge, deliveries.at(-1), state);
      return [`${edge.from.path}>${edge.to.path}`, { outcome, ...why }];
    });
    return { state, nodes: statusesOf(state), edges: Object.fromEntries(edges) };
  };
  return { run, events, rows, tree, execution, shape, activity, at, ...at() };
}

const graphOf = async (id, value) => read(await devui.run(id, { value }));
const statusesOf = ({ nodes }) => Object.fromEntries([...nodes].map(([path, { status }]) => [path, status]));

describe("the graph of our own runs", { timeout: 60_000 }, () => {
  test("a switch explains each case: threw, chosen, never tested and default", async () => {
    const { edges, nodes } = await graphOf("switch", 1);
    expect(nodes).toEqual({ a: "completed", b: "idle", c: "completed", d: "idle", e: "idle" });
    expect(edges["a>b"].summary).toBe("This case threw TypeError, and the switch chose “c”.");
    expect(edges["a>c"].outcome).toBe("delivered");
    expect(edges["a>c"].conditions.map(({ result }) => result)).toEqual(["threw TypeError", "true"]);
    expect(edges["a>d"].summary).toBe("The switch chose “c” first, so this case was never tested.");
    expect(edges["a>e"].summary).toContain("not its default");
    expect((await graphOf("switch", 7)).edges["a>e"].summary).toBe("No case was true, so the switch took its default.");
  });

  test("one fan-out span gives each edge its own outcome", async () => {
    const { edges } = await graphOf("select", 1);
    expect(edges["a>b"]).toMatchObject({ outcome: "delivered", summary: "The selector chose “b”." });
    expect(edges["a>text"]).toMatchObject({ outcome: "dropped", types: { expected: "string", actual: "number" } });
    expect(edges["a>c"]).toMatchObject({ outcome: "dropped", summary: "The selector chose “b” and “text”." });
  });

  test("an empty selection is not called a type mismatch", async () => {
    const { edges } = await graphOf("select", 0);
    expect(edges["a>b"]).toMatchObject({ summary: "The selector chose no target.", types: undefined });
  });

  test("a message for one target is dropped by the other edges", async () => {
    const { edges } = await graphOf("addressed", 1);
    expect(edges["s>b"].summary).toBe("It was addressed to “c”, not to “b”.");
    expect(edges["s>c"].outcome).toBe("delivered");
    expect(edges["s>d"].summary).toBe("It was addressed to “c”, not to “d”.");
  });

  test("a buffered message becomes delivered when its fan-in fires", async () => {
    const { at, edges } = await graphOf("join", 1);
    expect(at(2).nodes).toEqual({ a: "completed", b: "completed", c: "idle", d: "gathering" });
    expect(at(2).edges["a>d"]).toMatchObject({ outcome: "buffered", summary: expect.stringContaining("once “c” has") });
    expect(edges["a>d"]).toMatchObject({ outcome: "delivered", summary: expect.stringContaining("from superstep 2") });
  });

  test("a half-filled fan-in and a missing output are put in words", async () => {
    const { execution, state } = await graphOf("join", 0);
    expect(remarksOn(execution, state)).toEqual([
      "The run halted while the fan-in to “d” was waiting for “c”.",
      "The run finished with no output.",
    ]);
  });

  test("a loop counts its visits, and each superstep shows that round's outcome", async () => {
    const { state, at, activity } = await graphOf("loop", 3);
    expect(state.nodes.get("s").visits.map(({ step }) => step)).toEqual([1, 2, 3]);
    expect([...state.edges.values()][0].counts).toEqual({ delivered: 2, dropped: 1, buffered: 0, failed: 0 });
    expect(activity.lastStep).toBe(4);
    expect([1, 2, 3, 4].map((step) => at(step).edges["s>s"].outcome)).toEqual([
      undefined,
      "delivered",
      "delivered",
      "dropped",
    ]);
  });

  test("a throwing condition fails the edge, and no executor", async () => {
    const { edges, nodes } = await graphOf("throws", 1);
    expect(edges["a>b"]).toMatchObject({ outcome: "failed", conditions: [{ result: "threw RangeError" }] });
    expect(nodes).toEqual({ a: "completed", b: "idle" });
  });

  test("a throwing handler fails its node, stops its sibling and leaves the edge delivered", async () => {
    const { edges, nodes } = await graphOf("crashes", 1);
    expect(nodes).toEqual({ a: "completed", slow: "stopped", bad: "failed" });
    expect(edges["a>bad"].outcome).toBe("delivered");
  });

  test("a sub-workflow's executors have paths, ask through their holder, and are found from their spans", async () => {
    const { run, events, nodes, tree, activity } = await graphOf("nested", 1);
    expect(nodes).toEqual({ a: "completed", inner: "asking", "inner/a": "completed", "inner/ask": "asking" });
    expect(executionsIn(tree)).toHaveLength(1);
    const sends = tree.nodes.filter(({ row }) => row.name === "message.send");
    expect(sends.map((send) => locateSpan(send, activity).path)).toEqual(["a", "inner/a"]);

    const { request } = events.find(({ type }) => type === "request");
    await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [request.id]: "yes" } });
    const after = await read(await devui.until(run));
    expect(new Set(Object.values(after.nodes))).toEqual(new Set(["completed"]));
    expect(after.at(2).nodes["inner/ask"]).toBe("asking");
    expect(remarksOn(after.execution, after.state)).toEqual(["The run finished with no output."]);
  });

  test.each(Object.keys(WORKFLOWS))(
    "%s: events alone, and spans without our attributes, agree with our spans",
    async (id) => {
      const { shape, events, rows, activity, nodes } = await graphOf(id, 2);
      const stepsOf = (lists) => Object.fromEntries([...lists].map(([key, own]) => [key, own.map(({ step }) => step)]));
      const outcomesOf = ({ deliveries }) =>
        [...deliveries].map(([key, own]) => [key, own.map(({ outcome }) => outcome)]);

      const untraced = activityFromEvents(events);
      expect(statusesOf(stateOf(shape, untraced))).toEqual(nodes);
      expect(stepsOf(untraced.visits)).toEqual(stepsOf(activity.visits));

      const standard = rows.toReversed().map(({ tags = {}, ...row }) => ({
        ...row,
        tags: Object.fromEntries(Object.entries(tags).filter(([key]) => !key.startsWith("devui."))),
      }));
      const plain = activityFromSpans(shape, buildTree(standard).roots);
      expect(stepsOf(plain.visits)).toEqual(stepsOf(activity.visits));
      expect(stepsOf(plain.deliveries)).toEqual(stepsOf(activity.deliveries));
      expect(outcomesOf(plain)).toEqual(outcomesOf(activity));
    },
  );

  test("Mermaid text names outcomes", async () => {
    const { shape, state } = await graphOf("join", 0);
    expect(toMermaid(shape, state).split("\n")).toEqual([
      "flowchart TD",
      '  n0(["a"])',
      '  n1["b"]',
      '  n2["c"]',
      '  n3["d"]',
      "  n0 ==> n1",
      '  n1 -.->|"n #62; 0: dropped"| n2',
      '  n0 -.->|"buffered"| n3',
      "  n2 --> n3",
      "",
    ]);
  });
});

test("Mermaid text keeps odd ids as text, and nests sub-workflows", () => {
  const only = (id, workflow?) => ({ start_executor_id: id, executors: { [id]: { workflow } }, edge_groups: [] });
  expect(toMermaid(shapeOf(only("end", only('"]\n%%{init}<b>'))))).toBe(
    'flowchart TD\n  subgraph n0 ["end"]\n    n1(["#34;] #37;#37;{init}#60;b#62;"])\n  end\n',
  );
  expect(toMermaid(shapeOf(only("direction TB")))).toContain('"direction#32;TB"');
});

test.each([
  ["isLong", "isLong"],
  ["(n) => n > 3", "n > 3"],
  ['async ({ value }) => value.kind === "value.x" && limits.value.on', 'kind === "value.x" && limits.value.on'],
  ["review => !review?.approved", "!approved"],
])("the label of %s is %s", (condition, label) => {
  expect(ruleOf({ condition })).toBe(label);
});
