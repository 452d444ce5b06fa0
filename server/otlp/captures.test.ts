import { expect, test } from "vitest";
import { SIGNALS } from "../protocol/telemetry.ts";
import { Feed } from "../runs/feed.ts";
import { Inbox } from "../runs/inbox.ts";
import { Store } from "../store/store.ts";
import { capture } from "../testing/otlp.ts";
import { contentOf } from "../trace/content.ts";
import { buildTree } from "../trace/tree.ts";
import { exportTrace, readTelemetryFile } from "./files.ts";

const index = JSON.parse(capture("index.json").toString());
const tally = (values) =>
  values.reduce((counts, value) => Object.assign(counts, { [value]: (counts[value] ?? 0) + 1 }), {});

async function stored(name, extension = "pb") {
  const store = new Store(":memory:");
  const results = [];
  // Twice, as after a retry, and logs before their spans.
  for (const signal of [...SIGNALS, ...SIGNALS].reverse()) {
    results.push(
      await new Inbox(store, new Feed()).import(await readTelemetryFile(capture(`${name}.${signal}.${extension}`))),
    );
  }
  return { store, traceIds: results.at(-1).traceIds };
}

test.each(Object.entries(index))("%s shows what Agent Framework recorded", async (name, expected) => {
  for (const signal of SIGNALS) {
    const batch = await readTelemetryFile(capture(`${name}.${signal}.pb`));
    expect(batch).toEqual(await readTelemetryFile(capture(`${name}.${signal}.json`)));
    expect(batch.rejected).toBe(0);
    if (signal === "logs") expect(batch.logs).toHaveLength(expected.logCount);
  }
  const { store, traceIds } = await stored(name);
  const rows = traceIds.flatMap((id) => store.traces.rows(id));
  expect(traceIds).toHaveLength(expected.traceCount);
  expect(tally(rows.map((row) => row.name))).toEqual(expected.spansByName);
  expect(rows.filter((row) => row.category === "other")).toEqual([]);
  expect(rows.flatMap((row) => row.links ?? [])).toHaveLength(expected.linkCount);
  expect(rows.flatMap((row) => (row.error ? row.name : [])).sort()).toEqual(expected.errorSpans.toSorted());
  expect(tally(rows.flatMap((row) => row.tags?.["edge_group.delivery_status"] ?? []))).toEqual(
    JSON.parse(JSON.stringify(expected.deliveryStatuses).replace("evaluated to ", "")),
  );
  for (const id of traceIds) expect(buildTree(store.traces.rows(id)).roots).toHaveLength(1);
  expect(new Set(store.metrics.series().map((series) => series.name))).toEqual(new Set(expected.metrics));

  for (const { tags } of rows.filter((row) => row.name === "workflow.run")) {
    const { executors } = store.definitions.get(tags["workflow.id"]);
    for (const row of rows) if (row.category === "executor") expect(executors).toHaveProperty([row.subject]);
  }
  for (const id of traceIds) {
    const spans = store.traces.spans(id);
    const again = await readTelemetryFile(Buffer.from(exportTrace({ spans, logs: [] }, { withContent: true })));
    expect(again.spans).toEqual(spans);
  }
});

test("an agent's tokens count once, and its chat reads the same from attributes and from logs", async () => {
  const {
    store,
    traceIds: [id],
  } = await stored("agent-tool", "json");
  const chats = store.traces.rows(id).filter((row) => row.category === "model");
  expect(store.traces.summary(id).inputTokens).toBe(chats[0].usage.inputTokens + chats[1].usage.inputTokens);
  expect(chats.map((row) => row.finishReason)).toEqual(["tool_call", "stop"]);

  const span = store.traces.detail(id, chats[1].id).span;
  // While it streams, Python attaches a chat's records to the agent's span.
  const { logs } = store.traces.detail(id, span.parentSpanId);
  const fromAttributes = contentOf({ span, logs: [] });
  expect(fromAttributes.inputMessages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(contentOf({ span: { ...span, attributes: {} }, logs }).inputMessages.slice(-3)).toEqual(
    fromAttributes.inputMessages,
  );
});
