import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { Project } from "../testing/project.ts";
import { Contents } from "./contents.ts";
import { Database } from "./database.ts";

it("migrates step by step, all or nothing, and refuses a newer format", () => {
  const project = new Project();
  onTestFinished(() => project.remove());
  const file = join(project.root, "test.db");
  const first = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)"];
  const second = [...first, "ALTER TABLE t ADD b DEFAULT 2"];
  new Database(file, first).close();
  expect(() => new Database(file, [...second, "NOT SQL"])).toThrow(/syntax/);
  const migrated = new Database(file, second);
  expect(migrated.all("SELECT * FROM t")).toEqual([{ a: 1, b: 2 }]);
  migrated.close();
  expect(() => new Database(file, first)).toThrow(/newer agent-devui/);
});

it("gives back exactly what was packed", () => {
  const contents = new Contents(new Database(":memory:"));
  const text = fc
    .tuple(fc.constantFrom("", "\0", "\0T", "\ud800", "x".repeat(300)), fc.string({ unit: "binary" }))
    .map((parts) => parts.join(""));
  const list = fc.array(fc.oneof(fc.record({ content: text }), fc.jsonValue()));
  fc.assert(
    fc.property(list, text, fc.constantFrom(0, 1), (messages, loose, indent) => {
      for (let length = 0; length <= messages.length; length++) {
        const value = {
          loose,
          "gen_ai.input.messages": JSON.stringify(messages.slice(0, length), null, indent),
          "gen_ai.output.messages": loose,
        };
        expect(contents.unpack("scope", contents.pack("scope", value))).toEqual(value);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

it("stores a growing prompt in space that grows with its messages", () => {
  const db = new Database(":memory:");
  const contents = new Contents(db);
  const messages = [];
  for (let round = 0; round < 300; round++) {
    messages.push({ role: "tool", content: `result ${round} `.repeat(10) });
    contents.pack("scope", { "gen_ai.input.messages": JSON.stringify(messages) });
  }
  expect(db.get("SELECT count(*) AS count FROM contents").count).toBe(300);
});
