import { expect, test } from "vitest";
import { row } from "../testing/rows.ts";
import { failuresOf } from "./failures.ts";
import { parseStack } from "./stack.ts";
import { buildTree } from "./tree.ts";

test("causes leave out the spans that passed an error on, and every ancestor knows of them", () => {
  const tree = buildTree([
    row("r", 0, 9, { error: "StepError" }),
    row("r/agent", 0, 8, { error: "LimitError" }),
    row("r/agent/tool", 1, 2, { category: "tool", error: "TypeError" }),
    row("r/fine", 3, 4),
  ]);
  const { causes, below } = failuresOf(tree);
  expect(causes.map(({ row }) => row.id)).toEqual(["r/agent/tool", "r/agent"]);
  expect([...below]).toEqual([2, 1, 0, 0]);
});

test("a stack is read into its causes and the places of their frames", () => {
  const chain = parseStack(
    [
      "Error: two",
      "lines",
      "    at wrap (/app/node_modules/sdk/index.js:1:2)",
      "    at async Object.run [as execute] (/my agents (old)/tool.ts:3:4)",
      "Caused by: TypeError: inner",
      "    at file:///C:/my%20agents/a.ts:5:6",
      "    at /my agents (old)/b.ts:7:8",
      "    at process.tick (node:internal/process/task_queues:9:1)",
    ].join("\n"),
  );
  expect(chain.map(({ heading }) => heading)).toEqual(["Error: two\nlines", "TypeError: inner"]);
  expect(chain.flatMap(({ frames }) => frames.filter(({ isOwn }) => isOwn).map(({ location }) => location))).toEqual([
    { file: "/my agents (old)/tool.ts", line: 3, column: 4 },
    { file: "C:/my agents/a.ts", line: 5, column: 6 },
    { file: "/my agents (old)/b.ts", line: 7, column: 8 },
  ]);
});

test("a Python traceback is not taken for one", () => {
  expect(parseStack('Traceback (most recent call last):\n  File "/a.py", line 1, in f\nValueError: x')).toEqual([]);
});
