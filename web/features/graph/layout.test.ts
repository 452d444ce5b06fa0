import fc from "fast-check";
import { expect, test } from "vitest";
import { shapeOf } from "../../../server/trace/graph/shape.ts";
import { itemAfter } from "./arrow-keys.ts";
import { layoutsOf } from "./layout.ts";

const IDS = ["constructor", "__proto__", "b", "a rather long name for an executor", "終", "f", "g"];
const pairs = fc.array(fc.tuple(fc.constantFrom(...IDS), fc.constantFrom(...IDS), fc.option(fc.string())), {
  maxLength: 14,
});

const definitionOf = (edges, inner?) => ({
  start_executor_id: "b",
  executors: { b: { type: "AgentExecutor" }, f: { type: "WorkflowExecutor", workflow: inner && definitionOf(inner) } },
  edge_groups: edges.map(([source_id, target_id, condition_name]) => ({
    type: "SingleEdgeGroup",
    edges: [{ source_id, target_id, condition_name }],
  })),
});

const overlaps = (a, b) =>
  a.x + 1 < b.x + b.width && b.x + 1 < a.x + a.width && a.y + 1 < b.y + b.height && b.y + 1 < a.y + a.height;

test("in any graph nothing overlaps, all is within bounds, and arrow keys reach everything", () => {
  const property = fc.property(pairs, pairs, (outer, inner) => {
    for (const layout of layoutsOf(shapeOf(definitionOf(outer, inner)), new Set(["f"]))) {
      const { items, lines, width, height, direction } = layout;
      const holds = (frame, { node, edge }) => frame.isOpen && (node ?? edge.from).parent === frame.node;
      const clashes = items.flatMap((a, i) =>
        items.slice(i + 1).flatMap((b) => (overlaps(a, b) === Boolean(holds(a, b)) ? [] : [[a.key, b.key]])),
      );
      expect(clashes).toEqual([]);
      const isInside = (box) =>
        box.x >= -1 && box.y >= -1 && box.x + box.width <= width + 1 && box.y + box.height <= height + 1;
      expect(items.filter((item) => !isInside(item))).toEqual([]);
      expect(lines.map(({ path }) => path).join()).not.toContain("NaN");

      const reached = new Set();
      const across = direction === "TB" ? "ArrowRight" : "ArrowDown";
      for (let item = itemAfter(items[0], "Home", layout); item; item = itemAfter(item, across, layout))
        reached.add(item);
      expect(reached.size).toBe(items.length);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
}, 60_000);

const chainOf = (length) => Array.from({ length }, (_, i) => [i ? `step ${i}` : "b", `step ${i + 1}`]);

test("a chain whose every step may fail stays narrow, with a label for each edge", () => {
  const edges = chainOf(100).flatMap(([from, to]) => [
    [from, "failure"],
    [from, to],
  ]);
  const [{ items, lines, width }] = layoutsOf(shapeOf(definitionOf(edges)), new Set());
  expect(width).toBeLessThan(1500);
  expect(lines).toHaveLength(200);
  expect(items.filter((a) => items.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
});

test("a graph too large for dagre has no overlaps either, and a chain in it stays straight", () => {
  const node = fc.nat(400).map((n) => `step ${n}`);
  const property = fc.property(fc.array(fc.tuple(node, node), { maxLength: 300, size: "max" }), (more) => {
    for (const { items, lines, width, height } of layoutsOf(
      shapeOf(definitionOf([...chainOf(320), ...more])),
      new Set(),
    )) {
      expect(items.filter((a) => items.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
      expect(items.every((box) => box.x > -1 && box.y > -1 && box.x + box.width < width + 1)).toBe(true);
      expect(items.every((box) => box.y + box.height < height + 1)).toBe(true);
      expect(lines.map(({ path }) => path).join()).not.toContain("NaN");
    }
  });
  fc.assert(property, { seed: 7, numRuns: 8 });

  const edges = chainOf(5000).flatMap(([from, to]) => [
    [from, "failure"],
    [from, to],
  ]);
  const [{ lines, width }] = layoutsOf(shapeOf(definitionOf(edges)), new Set());
  expect(lines).toHaveLength(10_000);
  expect(width).toBeLessThan(1000);
}, 60_000);
