import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { Project } from "../../testing/project.ts";
import { secretPattern } from "./secrets.ts";
import { formatTest, readTest } from "./test-file.ts";

// Few values, so that requests often repeat parts of one another.
const parts = fc.array(fc.record({ type: fc.constant("text"), content: fc.constantFrom("a", "日本語 🙂", "\0\r\n") }), {
  maxLength: 1,
});
const request = fc.record(
  {
    model: fc.constantFrom("p/a", "p/b"),
    instructions: fc.constantFrom("one", "two"),
    settings: fc.constantFrom({ seed: 1 }, { seed: 2 }),
    messages: fc.array(fc.record({ role: fc.constantFrom("user", "assistant"), parts }), { maxLength: 4 }),
  },
  { requiredKeys: ["model", "messages"] },
);
const calls = fc.array(
  fc.record({ kind: fc.constant("model"), path: fc.constantFrom("a", "b/a"), request, reply: parts }),
);

it("reads back every request that it shortened", () => {
  const project = new Project();
  onTestFinished(() => project.remove());
  const file = join(project.dir, "a.recording.json");
  const base = { entity: "a", tools: "real", mask: [], history: [], input: { kind: "value", value: 1 } };
  fc.assert(
    fc.property(calls, (calls) => {
      const test = { ...base, calls, answers: [], route: [], status: "completed", output: [] };
      writeFileSync(file, formatTest(test, /$^/g));
      expect(readTest(file)).toEqual(test);
    }),
    { seed: 8 },
  );
});

it.each([
  ["Authorization: Bearer abcdefghijklmnop1234", "Authorization: Bearer *"],
  ["postgres://app:hunter2@db/shop", "postgres://app:*@db/shop"],
  [
    "A task-oriented-assistant-for-bookings at http://host:8080/a@b",
    "A task-oriented-assistant-for-bookings at http://host:8080/a@b",
  ],
])("finds the secret, if any, in %s", (text, expected) => {
  expect(text.replace(secretPattern(), "*")).toBe(expected);
});
