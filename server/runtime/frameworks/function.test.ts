import { afterAll, beforeAll, expect, test } from "vitest";
import { Devui } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { agentFile } from "../../testing/project.ts";
import { contentOf } from "../../trace/content.ts";

const files = {
  "echo.ts": 'export default async (text, { history }) => text + " after " + history.length;',
  "words.js": `export async function* agent(text) {
    for (const word of text.split(" ")) { if (word === "boom") throw new RangeError("bad word"); yield word + "."; }
  }`,
  "value.ts": "export default (text) => ({ length: text.length, big: 1n });",
  "endless.ts": `import { setTimeout } from "node:timers/promises";
    export default async function* () { try { for (;;) yield await setTimeout(5, "x"); } finally { console.log("cleaned up"); } }`,
  "inner.ts": agentFile(),
  "wrapper.ts": `import { agent as inner } from "./inner.ts";
    export default (text, { history, signal }) => inner.stream(text, { history, signal });`,
  "wrong-event.ts":
    'export default async function* () { yield { type: "tool_call", id: "1", name: "f", arguments: {} }; }',
  "team.ts": `import { adopt, WorkflowBuilder } from "agent-devui";
    const count = async (text) => ({ length: text.length });
    const say = adopt((text) => "heard " + text, { name: "speaker" });
    export const workflow = new WorkflowBuilder({ start: count }).addEdge(count, say, { when: ({ value }) => value.length === 3 }).build();`,
  "a-class.ts": "export default class Helper {}",
  "settings.ts": "export default { retries: 3 };",
};

let devui: Devui;
beforeAll(async () => {
  devui = await Devui.start({ files });
});
afterAll(() => devui.close());

const textOf = ({ view }) => view.items.flatMap((item) => (item.kind === "text" ? item.text : [])).join("|");

test("a function gets the text and the history, and its turn is an agent span", async () => {
  const { run } = await devui.run("echo", "one");
  const second = await devui.run("echo", "two", run.conversationId);
  expect(textOf(second)).toBe("two after 2");
  const [row, ...others] = await rowsOf(devui, second.run.traceId);
  expect([row.name, others]).toEqual(["invoke_agent echo", []]);
  expect(contentOf(await devui.json(`/api/traces/${second.run.traceId}/spans/${row.id}`))).toMatchObject({
    inputMessages: [{ parts: [{ content: "two" }] }],
    outputMessages: [{ parts: [{ content: "two after 2" }] }],
  });
});

test("a generator's text is one reply, and what came before a failure is kept", async () => {
  const failed = await devui.run("words", "a b boom");
  expect([textOf(failed), failed.view.error]).toMatchObject(["a.b.", { type: "RangeError", message: "bad word" }]);
});

test("any other value is the output", async () => {
  expect((await devui.run("value", "abc")).view.items).toMatchObject([{ data: { length: 3, big: "[BigInt 1]" } }]);
});

test("Stop closes a generator that ignores the signal", async () => {
  const run = await devui.begin("endless", "go");
  await devui.until(run, (view) => view.items.length > 0);
  expect(await devui.json(`/chat/runs/${run.id}/cancel`, {})).toMatchObject({ status: "cancelled" });
  await expect.poll(() => devui.output, { timeout: 10_000 }).toContain("cleaned up");
});

test("an agent's stream passes through, and its tokens count once", async () => {
  const { run, view } = await devui.run("wrapper", "tools=1 tokens=2");
  expect(view.items.map(({ kind }) => kind)).toEqual(["tool", "text"]);
  expect([view.usage, await devui.json(`/api/traces/${run.traceId}`)]).toMatchObject(
    Array(2).fill({ inputTokens: 22 }),
  );
});

test("a malformed event fails the run and names the field", async () => {
  expect((await devui.run("wrong-event", "go")).view.error.message).toContain(
    'a tool_call whose "arguments" is not text',
  );
});

test("functions are steps, and an edge sees the value that one returned", async () => {
  expect(textOf(await devui.run("team", "abc"))).toBe('{"length":3}|heard abc\ncount: {"length":3}');
});

test.each([
  ["a-class", "the class Helper"],
  ["settings", "an object with the keys retries"],
])("%s is listed with what was found and what is accepted", async (id, found) => {
  const { error } = await devui.json(`/chat/entities/${id}`);
  expect(error.message).toMatch(
    new RegExp(`is ${found}. Export an Agent.*AI SDK.*OpenAI Agents SDK.*LangGraph.*function`),
  );
});
