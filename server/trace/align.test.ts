import fc from "fast-check";
import { expect, it } from "vitest";
import { row } from "../testing/rows.ts";
import { alignTrees } from "./align.ts";
import { buildTree } from "./tree.ts";

const trees = fc
  .array(fc.record({ parent: fc.nat(), name: fc.constantFrom("x", "y", "z"), startMs: fc.nat(30), ms: fc.nat(6) }), {
    maxLength: 30,
    size: "max",
  })
  .map((spans) =>
    buildTree(
      spans.map(({ parent, name, startMs, ms }, at) => ({
        id: String(at),
        parentId: String((parent % (Math.min(at, 4) + 1)) - 1),
        category: "other",
        name,
        startMs,
        endMs: startMs + ms,
      })),
    ),
  );

/** Steps beneath one root. A list of names runs in parallel, and `name:N` is a tool call with arguments N. */
function run(...steps) {
  const rows = steps.flatMap((step, at) =>
    [step].flat().map((label, place) => ({
      id: `${at}.${place}`,
      parentId: "root",
      category: label.startsWith("chat") ? "model" : "tool",
      name: label.split(":")[0],
      subject: label,
      inputHash: Number(label.split(":")[1] ?? 0),
      startMs: at * 1e4 + place,
      endMs: at * 1e4 + 9000,
    })),
  );
  return buildTree([{ id: "root", category: "agent", name: "agent", startMs: 0, endMs: 1e9 }, ...rows]);
}
const aligned = (a, b) =>
  alignTrees(a, b)
    .slice(1)
    .map((pair) => `${pair.a?.row.subject ?? ""}|${pair.b?.row.subject ?? ""}`);

it("puts each span in one pair, beneath its parent's, and pairs only like with like", () => {
  const property = fc.property(trees, trees, (a, b) => {
    const pairs = alignTrees(a, b);
    expect(pairs.flatMap((pair) => pair.a?.index ?? [])).toEqual(a.nodes.map(({ index }) => index));
    expect(pairs.flatMap((pair) => pair.b?.index ?? []).sort((x, y) => x - y)).toEqual(
      b.nodes.map(({ index }) => index),
    );
    for (const pair of pairs) {
      for (const side of ["a", "b"]) if (pair[side]) expect(pairs[pair.parent]?.[side]).toBe(pair[side].parent);
      if (pair.a && pair.b && pair.depth > 0) expect(pair.a.row.name).toBe(pair.b.row.name);
    }
  });
  fc.assert(property, { seed: 5 });
});

it("pairs a trace with itself span for span", () => {
  fc.assert(
    fc.property(trees, (tree) => alignTrees(tree, tree).every(({ a, b }) => a === b)),
    { seed: 5 },
  );
});

it("finds exactly the steps that were left out", () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("x", "y", "chat"), fc.boolean()));
  const property = fc.property(steps, (all) => {
    const kept = all.filter(([, isKept]) => isKept);
    const pairs = aligned(...[all, kept].map((list) => run(...list.map(([name]) => name))));
    expect([pairs.length, pairs.filter((pair) => pair.endsWith("|")).length]).toEqual([
      all.length,
      all.length - kept.length,
    ]);
  });
  fc.assert(property, { seed: 5 });
});

it("matches parallel branches in any order, and also when they ran one by one", () => {
  expect(aligned(run(["x:1", "x:2", "y"]), run(["y", "x:2", "x:1"]))).toEqual(["x:1|x:1", "x:2|x:2", "y|y"]);
  expect(aligned(run(["x", "y"]), run("y", "x"))).toEqual(["x|x", "y|y"]);
});

it("shows a change of order, of arguments and of model", () => {
  expect(aligned(run("x", "y", "z"), run("y", "z", "x"))).toEqual(["x|", "y|y", "z|z", "|x"]);
  expect(aligned(run("x:1", "x:2"), run("x:2"))).toEqual(["x:1|", "x:2|x:2"]);
  expect(aligned(run("chat a", "x:1"), run("chat b", "x:2"))).toEqual(["chat a|chat b", "x:1|x:2"]);
});

it("copes with a very deep trace, and with two long ones that share no call", () => {
  const chain = buildTree(
    Array.from({ length: 30_000 }, (_, at) => ({ id: `${at}`, parentId: `${at - 1}`, name: "x", startMs: at })),
  );
  expect(alignTrees(chain, chain)).toHaveLength(30_000);
  const calls = (from) => run(...Array.from({ length: 5000 }, (_, at) => `x:${from + at}`));
  expect(alignTrees(calls(0), calls(5000))).toHaveLength(5001);
});

it("pairs parallel calls of one tool by equal arguments, and otherwise in the order they began", () => {
  const calls = (...hashes) =>
    buildTree([
      row("r", 0, 20),
      ...hashes.map((inputHash, i) => row(`r/${i}`, i, 10, { name: "lookup", category: "tool", inputHash })),
    ]);
  const pairsOf = (a, b) =>
    alignTrees(a, b)
      .slice(1)
      .map(({ a, b }) => [a?.row.inputHash, b?.row.inputHash]);
  expect(pairsOf(calls(9, 1), calls(2, 8))).toEqual([
    [9, 2],
    [1, 8],
  ]);
  expect(pairsOf(calls(9, 1), calls(5))).toEqual([
    [9, 5],
    [1, undefined],
  ]);
  expect(pairsOf(calls(1, 2, 3), calls(3, 7, 1))).toEqual([
    [1, 1],
    [2, 7],
    [3, 3],
  ]);
});
