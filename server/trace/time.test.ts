import fc from "fast-check";
import { expect, test } from "vitest";
import { anyRows, row } from "../testing/rows.ts";
import { intervalOf } from "./intervals.ts";
import { pausesOf, selfTimeOf, splitTime, waitsOf } from "./time.ts";
import { buildTree } from "./tree.ts";

const MOMENTS = Array.from({ length: 100 }, (_, ms) => ms + 0.5);
const holds = ({ startMs, endMs }, atMs) => startMs < atMs && atMs < endMs;
const isRunning = ({ row }, atMs) => holds(intervalOf(row, 100), atMs);
const paused = { tags: { "devui.paused": true } };

test("self time equals a count of the moments in which no child runs", () => {
  const property = fc.property(anyRows, (rows) => {
    for (const node of buildTree(rows).nodes) {
      const own = MOMENTS.filter((ms) => isRunning(node, ms) && !node.children.some((child) => isRunning(child, ms)));
      expect(selfTimeOf(node, 100)).toBe(own.length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the split equals a count of moments, so it adds up to the duration", () => {
  const property = fc.property(anyRows, (rows) => {
    const tree = buildTree(rows);
    const waits = waitsOf(tree);
    const counted = { model: 0, tools: 0, waiting: 0, other: 0 };
    for (const ms of MOMENTS) {
      const has = (category) => tree.nodes.some((node) => node.row.category === category && isRunning(node, ms));
      counted[
        waits.some((wait) => holds(wait, ms)) ? "waiting" : has("model") ? "model" : has("tool") ? "tools" : "other"
      ]++;
    }
    expect(splitTime(tree, { startMs: 0, endMs: 100 })).toEqual(counted);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test("the gap after a paused agent is a wait, and a gap between other roots is not", () => {
  const tree = buildTree([row("a", 0, 2, paused), row("b", 9, 10), row("c", 20, 21)]);
  expect(waitsOf(tree)).toEqual([{ startMs: 2, endMs: 9 }]);
});

test("a log's pause lasts until the run resumes or is cancelled", () => {
  const halted = (at, status) => ({ type: "run_halted", at, status });
  const log = [halted(2, "paused"), { type: "run_resumed", at: 9 }, halted(12, "paused")];
  expect(pausesOf(log)).toEqual([
    { startMs: 2, endMs: 9 },
    { startMs: 12, endMs: Infinity },
  ]);
  expect(pausesOf([...log, halted(20, "cancelled")])[1]).toEqual({ startMs: 12, endMs: 20 });
});

test("a workflow waits between its cycles, and for as long as its last one is paused", () => {
  const cycle = { category: "workflow" as const };
  const session = row("s", 0, undefined, { ...cycle, name: "workflow.session" });
  const tree = buildTree([session, row("s/1", 0, 2, cycle), row("s/2", 7, 8, { ...cycle, ...paused })]);
  expect(waitsOf(tree)).toEqual([
    { startMs: 2, endMs: 7 },
    { startMs: 8, endMs: Infinity },
  ]);
});
