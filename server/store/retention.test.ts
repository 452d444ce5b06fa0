import { expect, test } from "vitest";
import { readRequest } from "../otlp/wire/read.ts";
import { textMessage } from "../protocol/message.ts";
import { Feed } from "../runs/feed.ts";
import { Inbox } from "../runs/inbox.ts";
import { newConversation } from "../runs/intake.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { hexId, jsonSpan, traceRequest } from "../testing/otlp.ts";
import { agentFile, Project } from "../testing/project.ts";
import { Database } from "./database.ts";
import { Store } from "./store.ts";

const MB = 2 ** 20;
const bulky = (trace, attributes = {}) =>
  traceRequest([jsonSpan(trace, 1, { text: "x".repeat(50_000), ...attributes })]);

test("the oldest traces go first with their content, and pinned traces and definitions stay", async ({
  onTestFinished,
}) => {
  const project = new Project();
  const store = new Store(`${project.root}/test.db`);
  const db = new Database(`${project.root}/test.db`);
  onTestFinished(() => [db.close(), store.close(), project.remove()]);
  store.retention.maxBytes = MB;
  const keep = (request) => new Inbox(store, new Feed()).keep(readRequest("traces", request));
  await keep(bulky(1));
  db.run("UPDATE traces SET pinned = 1");
  await keep(bulky(2, { "workflow.id": "w", "workflow.definition": '{"start_executor_id":"a"}' }));
  for (let trace = 3; trace <= 60; trace++) await keep(bulky(trace));

  const kept = db.all("SELECT id FROM traces ORDER BY key").map(({ id }) => Number.parseInt(id, 16));
  expect(kept.length).toBeGreaterThan(8);
  expect(kept).toEqual([1, ...kept.slice(1).map((_, index) => 62 - kept.length + index)]);
  expect(db.all("SELECT DISTINCT scope FROM contents")).toHaveLength(kept.length);
  expect(store.retention.size.bytes).toBeLessThanOrEqual(MB);
  expect(store.retention.size.removedTraces).toBe(60 - kept.length);
  expect(store.definitions.get("w").start_executor_id).toBe("a");
});

test.each(["logs", "metrics"])("%s outside any trace count towards the cap", async (signal) => {
  const store = new Store(":memory:");
  store.retention.maxBytes = MB;
  const sizes = [];
  for (let round = 1; round <= 30; round++) {
    const logRecords = Array.from({ length: 300 }, (_, i) => ({ body: { stringValue: `${round} ${i} `.repeat(80) } }));
    const metrics = logRecords.map(({ body }) => ({
      name: body.stringValue,
      gauge: { dataPoints: [{ timeUnixNano: round, asInt: 1 }] },
    }));
    const request = {
      resourceLogs: [{ scopeLogs: [{ logRecords }] }],
      resourceMetrics: [{ scopeMetrics: [{ metrics }] }],
    };
    await new Inbox(store, new Feed()).keep(readRequest(signal, request));
    sizes.push(store.retention.size.bytes);
  }
  expect(Math.max(...sizes)).toBeLessThanOrEqual(MB);
  // The size rises and falls, so a single round says little.
  expect(sizes.slice(-10).reduce((sum, size) => sum + size) / 10).toBeGreaterThan(MB / 2);
});

test("the resources of removed traces do not pile up", async () => {
  const store = new Store(":memory:");
  store.retention.maxBytes = 2 * MB;
  for (let trace = 1; trace <= 4000; trace++)
    await new Inbox(store, new Feed()).keep(
      readRequest("traces", traceRequest([jsonSpan(trace, 1)], `${trace} `.repeat(60))),
    );
  expect(store.retention.size.bytes).toBeLessThanOrEqual(2 * MB);
  expect(store.traces.spans(hexId(3900, 32))[0].origin.resource["service.name"]).toBe("3900 ".repeat(60));
});

test("a removed trace frees its own content, and none that its conversation needs", async () => {
  const store = new Store(":memory:");
  store.retention.maxBytes = MB;
  // A caller may name its conversation after its trace.
  const conversationId = hexId(1, 32);
  const message = textMessage("user", "long words ".repeat(100));
  store.conversations.save({ ...newConversation(), id: conversationId });
  store.conversations.addMessages(conversationId, "m", [message]);
  for (let trace = 1; trace <= 60; trace++) {
    const { spans } = readRequest("traces", bulky(trace, { text: `${trace} `.repeat(20_000) }));
    store.traces.add({ spans, logs: [] }, { entityId: "a", conversationId });
  }
  await new Inbox(store, new Feed()).makeRoom();
  expect(store.retention.size.bytes).toBeLessThanOrEqual(MB);
  expect(store.traces.spans(hexId(60, 32))[0].attributes.text).toBe("60 ".repeat(20_000));
  expect(store.conversations.history(conversationId)).toEqual([message]);
});

test("a conversation and a paused run's trace outlast a flood", async () => {
  const files = { "asks.ts": agentFile(undefined, { tool: "needsApproval: true" }), "a.ts": agentFile() };
  const devui = await devuiForTest({ files, args: ["--tracing", "--max-store-size", "1MB"] });
  const paused = await devui.run("asks", "tools=1");
  const old = await devui.run("a", "long words ".repeat(100));
  for (let i = 0; i < 20; i++) await devui.run("a", "tokens=1");
  for (let trace = 1; trace <= 30; trace++) await devui.json("/v1/traces", bulky(trace));

  const statusOf = async (traceId) => (await devui.fetch(`/api/traces/${traceId}`)).status;
  const traces = [paused.run.traceId, old.run.traceId, hexId(1, 32), hexId(30, 32)];
  expect(await Promise.all(traces.map(statusOf))).toEqual([200, 404, 404, 200]);
  expect((await devui.until(old.run)).events).toEqual(old.events);
});
