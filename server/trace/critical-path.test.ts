import fc from "fast-check";
import { expect, test } from "vitest";
import { anyRows, row } from "../testing/rows.ts";
import { criticalPath, timeOnPath } from "./critical-path.ts";
import { endOf } from "./intervals.ts";
import { buildTree } from "./tree.ts";

const pathOf = (rows, endMs) =>
  criticalPath(buildTree(rows), { startMs: 0, endMs }).map(
    (part) => `${part.node?.row.id} ${part.startMs}-${part.endMs}`,
  );
const linkTo = (spanId) => [{ traceId: "t", spanId }];

test("takes the slowest of parallel calls, and a sibling that ends exactly where the next starts", () => {
  const rows = [row("r", 0, 20), row("r/ask", 1, 5), row("r/fast", 5, 7), row("r/slow", 5, 12), row("r/end", 12, 19)];
  expect(pathOf(rows, 20)).toEqual(["r 0-1", "r/ask 1-5", "r/slow 5-12", "r/end 12-19", "r 19-20"]);
});

test("follows a link past a sibling that only happened to end later", () => {
  const rows = [row("r", 0, 20), row("r/sender", 0, 6), row("r/sender/send", 5, 6), row("r/bystander", 0, 9)];
  expect(pathOf([...rows, row("r/receiver", 10, 20, { links: linkTo("r/sender/send") })], 20)).toEqual([
    "r/sender 0-5",
    "r/sender/send 5-6",
    "r 6-10",
    "r/receiver 10-20",
  ]);
});

test("enters a sender that was still running when its receiver started", () => {
  const rows = [row("r", 0, 20), row("r/sender", 0, 15), row("r/receiver", 10, 20, { links: linkTo("r/sender") })];
  expect(pathOf(rows, 20)).toEqual(["r/sender 0-10", "r/receiver 10-20"]);
});

test("a workflow step is held up by the slowest step of the superstep before it", () => {
  const next = row("r/next", 9, 20, { category: "executor", links: linkTo("r/sender") });
  expect(pathOf([row("r", 0, 20), row("r/sender", 0, 2), row("r/slow", 0, 9), next], 20)).toEqual([
    "r/slow 0-9",
    "r/next 9-20",
  ]);
});

test("adds up each span's time on the path, and keeps waits for a person apart", () => {
  const tree = buildTree([row("r", 0, 30), row("r/a", 1, 5), row("r/beside", 2, 4), row("r/b", 20, 29)]);
  const { spans, waitingMs } = timeOnPath(criticalPath(tree, { startMs: 0, endMs: 30 }), [{ startMs: 5, endMs: 19 }]);
  expect(spans.map(({ node, ms }) => `${node.row.id} ${ms}`)).toEqual(["r/b 9", "r/a 4", "r 3"]);
  expect(waitingMs).toBe(14);
});

test("the time between two roots belongs to no span", () => {
  expect(pathOf([row("a", 0, 3), row("b", 8, 9)], 9)).toEqual(["a 0-3", "undefined 3-8", "b 8-9"]);
});

test("covers any trace exactly once, each segment inside its span and all its ancestors", () => {
  const property = fc.property(anyRows, (rows) => {
    let atMs = 0;
    for (const { node, startMs, endMs } of criticalPath(buildTree(rows), { startMs: 0, endMs: 100 })) {
      expect(startMs).toBe(atMs);
      expect(endMs).toBeGreaterThan(startMs);
      for (let holder = node; holder; holder = holder.parent) {
        expect(holder.row.startMs <= startMs && endMs <= endOf(holder.row, 100)).toBe(true);
      }
      atMs = endMs;
    }
    expect(atMs).toBe(100);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test("walks a chain of 50,000 nested spans", () => {
  const size = 50_000;
  const rows = Array.from({ length: size }, (_, i) => row(`s${i}`, i, 2 * size - i, { parentId: `s${i - 1}` }));
  expect(criticalPath(buildTree(rows), { startMs: 0, endMs: 2 * size })).toHaveLength(2 * size - 1);
});
