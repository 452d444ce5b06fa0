import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Devui } from "../../testing/devui.ts";
import { largeTrace, storeSpans } from "../../testing/large-trace.ts";
import { LiveClient } from "../../testing/live-client.ts";
import { agentFile, type Files } from "../../testing/project.ts";
import { exceptionOf, parseStack } from "../../trace/stack.ts";

const THROWER = agentFile('() => {\n  throw new Error("Привет");\n}');
const saved: Files = {
  "plain.ts": THROWER,
  "windows.ts": `\ufeff${THROWER.replaceAll("\n", "\r\n")}`,
  "gone.ts": THROWER,
};

let devui: Devui;
beforeAll(async () => {
  devui = await Devui.start({ files: { ...saved, "notes.txt": "private", "priced.ts": agentFile() } });
});
afterAll(() => devui.close());

async function failedSpan(entityId) {
  const { traceId } = (await devui.run(entityId, "tools=1")).run;
  const tab = await LiveClient.connect(devui);
  tab.socket.send(JSON.stringify({ type: "follow", topic: "trace", id: traceId, after: 0 }));
  await expect.poll(() => tab.messages.some(({ type }) => type === "spans")).toBe(true);
  tab.socket.terminate();
  const { id } = tab.messages.flatMap((message) => message.rows ?? []).find(({ error }) => error);
  const { span } = await devui.json(`/api/traces/${traceId}/spans/${id}`);
  return { span, place: parseStack(exceptionOf(span).stack)[0].frames[0].location };
}

const source = ({ traceId, spanId }, { file, line }) =>
  devui.fetch(`/api/traces/${traceId}/spans/${spanId}/source?${new URLSearchParams({ file, line })}`);

test.each(["plain", "windows"])("a frame in %s.ts gives the line that threw", async (id) => {
  const { span, place } = await failedSpan(id);
  const { firstLine, lines, hasChanged } = await (await source(span, place)).json();
  expect(lines[place.line - firstLine]).toBe('  throw new Error("Привет");');
  expect(hasChanged).toBe(false);
});

test("a file that was saved or deleted since the run is said to be", async () => {
  const { span, place } = await failedSpan("gone");
  devui.project.write({ "gone.ts": `\n${THROWER}` });
  expect((await (await source(span, place)).json()).hasChanged).toBe(true);
  rmSync(place.file);
  expect((await (await source(span, place)).json()).error.message).toContain("moved or deleted");
});

test("no other file or line is given, nor any for a received stack", async () => {
  const { span, place } = await failedSpan("plain");
  expect((await source(span, { ...place, line: 1 })).status).toBe(403);
  expect((await source(span, { ...place, file: join(devui.project.dir, "notes.txt") })).status).toBe(403);
  const received = { ...largeTrace(1)[0], events: span.events };
  await storeSpans(devui, [received]);
  expect((await source(received, place)).status).toBe(403);
});

test("a price that the user sets applies to runs and conversations, survives a restart and can be removed", async () => {
  const { run } = await devui.run("priced", "tokens=3");
  await devui.run("priced", "tokens=5", run.conversationId);
  const cost = () => devui.json(`/api/traces/${run.traceId}/cost`);
  expect(await cost()).toEqual({ usd: 0, pricedCalls: 0, unpricedCalls: 1 });

  await devui.json("/api/prices", { model: "scripted", price: { input: 1e6, output: 1e6 } });
  await devui.restart();
  expect((await cost()).usd).toBe(11 + 3);
  expect((await devui.json("/api/traces?entity=priced")).items.map(({ cost }) => cost.usd)).toEqual([16, 14]);
  expect(await devui.json(`/api/conversations/${run.conversationId}/cost`)).toMatchObject({ usd: 30, runCount: 2 });

  const refused = await devui.fetch("/api/prices", { json: { model: "scripted", price: { input: -1, output: 1 } } });
  expect(await refused.json()).toMatchObject({ error: { message: expect.stringContaining("input") } });
  await devui.json("/api/prices", { model: "scripted", price: null });
  expect((await cost()).unpricedCalls).toBe(1);
});
