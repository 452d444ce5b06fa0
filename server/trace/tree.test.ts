import fc from "fast-check";
import { expect, it } from "vitest";
import { totalUsage } from "./totals.ts";
import { buildTree } from "./tree.ts";

const row = (id, parentId, category = "other", inputTokens = undefined) => ({
  id,
  parentId,
  category,
  name: id,
  startMs: 0,
  usage: { inputTokens },
});

it("shows every span once, after its parent, whatever the parents are", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(30), { maxLength: 25 }), (parents) => {
      const { nodes } = buildTree(parents.map((parent, index) => row(`s${index}`, `s${parent}`)));
      expect(new Set(nodes).size).toBe(parents.length);
      for (const [index, node] of nodes.entries()) expect(nodes.indexOf(node.parent)).toBeLessThan(index);
    }),
    { seed: 1 },
  );
});

it("takes a chain of 100,000, children first", () => {
  const rows = Array.from({ length: 100_000 }, (_, index) => row(`s${index}`, `s${index + 1}`));
  expect(buildTree(rows).nodes.at(-1).depth).toBe(99_999);
});

it("counts each model call once", () => {
  const total = (...rows) => totalUsage(buildTree(rows)).inputTokens;
  expect(total(row("a", "", "agent", 30), row("b", "a", "model", 10), row("c", "a", "model", 20))).toBe(30);
  expect(total(row("a", "", "agent", 30), row("b", "a", "model"))).toBe(30);
  expect(total(row("a", "", "agent", 30), row("t", "a", "tool"), row("m", "t", "model", 5))).toBe(35);
  expect(total(row("a", "", "agent"))).toBeUndefined();
});
