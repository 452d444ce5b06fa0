import { expect, it } from "vitest";
import { z } from "zod";
import { replies, say } from "../testing/replies.ts";
import { Agent, executor, sequential, tool, WorkflowBuilder } from "./index.ts";

const model = replies(say("hi"));
const run = () => {};
const [a, b, c] = ["a", "b", "c"].map((id) => executor({ id, run }));
const from = (start) => new WorkflowBuilder({ start });

it.each([
  ['The tool "t" has no option "requireApproval"', () => tool({ name: "t", requireApproval: true })],
  ['no option "parameters"', () => tool({ name: "t", parameters: z.object({ a: z.string() }) })],
  ["is a generator", () => tool({ name: "t", async *execute() {} })],
  ['The agent "x" has no option "system"', () => new Agent({ name: "x", model, system: "Be brief" })],
  ["must be text", () => new Agent({ model, instructions: () => "Be brief" })],
  ["must be a list", () => new Agent({ model, tools: { t: tool({ name: "t" }) } })],
  ["must be a list", () => new Agent({ model, tools: [run] })],
  ['no option "inputSchema"', () => executor({ id: "e", run, inputSchema: z.string() })],
  ['no option "condition". It takes { when }', () => from(a).addEdge(a, b, { condition: run })],
  ["not a function", () => from(a).addEdge(a, b, run)],
  ['no option "when"', () => from(a).addFanOut(a, [b, c], { when: run })],
  ['no option "target"', () => from(a).addSwitch(a, [{ when: run, target: b }, { to: c }])],
  ['no option "reviews"', () => sequential({ participants: [a], reviews: true })],
  [
    "not a string",
    () =>
      from(executor({ id: "e", run: (_, ctx) => ctx.send(1, "b") }))
        .build()
        .run(""),
  ],
])("a mistake that only a type check would catch is refused: %s", async (message, make) => {
  await expect(async () => make()).rejects.toThrow(message);
});

it("a tool or an executor can be copied with a change", () => {
  for (const input of [undefined, z.object({ a: z.string() })])
    expect(tool({ ...tool({ name: "t", input }), name: "u" }).name).toBe("u");
  expect(executor({ ...a, id: "d" }).id).toBe("d");
});
