import fc from "fast-check";
import { expect, it } from "vitest";
import { Feed } from "../runs/feed.ts";
import { Inbox } from "../runs/inbox.ts";
import { hexId } from "../testing/otlp.ts";
import { logOf, originOf, spanOf } from "../testing/spans.ts";
import { BATCH_SIZE } from "./batches.ts";
import { Store } from "./store.ts";

const TRACE = hexId(1, 32);
const OWNER = { entityId: "a", runId: "r", conversationId: "c" };
const ORIGINS = [originOf("a"), originOf("b")];

it("reads each span once, in its latest state, however the states were batched", () => {
  const state = fc.record({ id: fc.integer({ min: 1, max: 250 }), isOpen: fc.boolean(), origin: fc.nat(20) });
  const report = fc.uniqueArray(state, { selector: ({ id }) => id, minLength: 1, maxLength: 220, size: "max" });
  const property = fc.property(fc.array(report, { maxLength: 4 }), (reports) => {
    const store = new Store(":memory:");
    const latest = new Map();
    const seenByTab = new Map();
    let cursor = 0;
    for (const [round, states] of reports.entries()) {
      const spans = states.map(({ id, isOpen, origin }) => ({
        ...spanOf(1, id, { text: `${round} `.repeat(id) }),
        name: `round ${round}`,
        origin: ORIGINS[Number(origin === 0)],
        ...(isOpen && id % 9 === 0 && { endNs: undefined }),
      }));
      store.traces.add({ spans, logs: [] }, OWNER);
      for (const span of spans) latest.set(span.spanId, span);
      for (const batch of store.traces.rowsAfter(TRACE, cursor, 50)) {
        for (const row of JSON.parse(batch.rows)) seenByTab.set(row.id, row);
        cursor = batch.cursor;
      }
    }
    const spans = store.traces.spans(TRACE);
    expect(spans).toHaveLength(latest.size);
    expect(new Map(spans.map((span) => [span.spanId, span]))).toEqual(latest);
    expect(new Map(store.traces.rows(TRACE).map((row) => [row.id, row]))).toEqual(seenByTab);
    expect(store.traces.spans(TRACE, { isOpen: true })).toEqual(spans.filter((span) => !span.endNs));
    for (const span of spans.slice(0, 3)) expect(store.traces.detail(TRACE, span.spanId).span).toEqual(span);
    store.close();
  });
  fc.assert(property, { seed: 9, numRuns: 15 });
});

it("pages through, finds and forgets log records that are stored in batches", () => {
  const store = new Store(":memory:");
  const count = 2 * BATCH_SIZE + 30;
  const logs = Array.from({ length: count }, (_, i) =>
    logOf(`line n${i}`, { traceId: TRACE, severity: i % 10 === 0 ? 17 : 0, origin: ORIGINS[0] }),
  );
  store.traces.add({ spans: [], logs }, OWNER);
  while (store.indexer.behind > 0) store.indexer.step(1000);

  function bodiesOf(filter) {
    const lines = [];
    for (let hasMore = true; hasMore; ) {
      const page = store.logs.list({ ...filter, limit: 17, before: lines.at(-1)?.key });
      lines.push(...page.items);
      hasMore = page.hasMore;
    }
    return lines.map(({ key }) => store.logs.get(key).body).reverse();
  }
  for (const q of ["", "line"]) {
    expect(bodiesOf({ q })).toEqual(logs.map(({ body }) => body));
    expect(bodiesOf({ q, severity: 13 })).toEqual(logs.filter(({ severity }) => severity).map(({ body }) => body));
  }
  expect(bodiesOf({ q: "n142" })).toEqual(["line n142"]);
  expect([store.logs.get(0), store.logs.get(count + 1)]).toEqual([undefined, undefined]);

  store.eraser.trace(TRACE);
  store.traces.add({ spans: [], logs: logs.map((log) => ({ ...log, body: "other" })) }, OWNER);
  expect(bodiesOf({ q: "line" })).toEqual([]);
  store.close();
});

it("gives a service the log records that it sent, in whichever trace, and none of our own", () => {
  const store = new Store(":memory:");
  const nameless = { resource: {}, scope: { name: "test" } };
  store.traces.add({ spans: [], logs: [logOf("loading", { origin: ORIGINS[0] })] }, { entityId: "a" });
  store.traces.add({ spans: [spanOf(1, 1, {}, { origin: ORIGINS[0] })], logs: [] }, OWNER);
  store.traces.add({ spans: [], logs: [logOf("called", { traceId: TRACE }), logOf("who", { origin: nameless })] });
  const linesOf = (service) => store.logs.list({ service, limit: 9 }).items.map(({ source }) => source);
  expect(["a", "shop", "unknown_service"].map(linesOf)).toEqual([[], ["shop"], ["unknown_service"]]);
  expect(store.services.list().map(({ name }) => name)).not.toContain("a");
  store.close();
});

it("keeps every repeat of a log record in a large request, and none when the request comes again", async () => {
  const store = new Store(":memory:");
  const inbox = new Inbox(store, new Feed());
  const request = { spans: [], metrics: [], logs: Array(1500).fill(logOf("again", { traceId: TRACE })) };
  await inbox.keep(request);
  await inbox.keep(request);
  expect(store.traces.logs(TRACE)).toHaveLength(1500);
  store.close();
});

it("counts a received span once when it comes again in another batch", () => {
  const store = new Store(":memory:");
  const usage = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 7 };
  const spans = [spanOf(1, 1), spanOf(1, 2, usage, { parent: 1 }), spanOf(1, 3, usage, { parent: 1 })];
  for (const sent of [spans, spans.slice(1), spans]) {
    store.traces.add({ spans: sent, logs: [] });
    store.indexer.step(1000);
  }
  expect(store.history.list({ q: "work", limit: 9 }).items).toMatchObject([{ spanCount: 3, inputTokens: 14 }]);
  const keys = store.measurements.series({}).map(({ key }) => key);
  expect(store.measurements.samples(keys, { figure: "input_tokens" }, 0, Number.MAX_SAFE_INTEGER, 9)).toHaveLength(2);
  store.close();
});

it("takes a received trace for failed when a span without a stored parent is, in whichever batch", () => {
  const store = new Store(":memory:");
  const status = { code: 2 };
  const statusAfter = (...spans) => {
    store.traces.add({ spans, logs: [] });
    return store.history.get(TRACE).status;
  };
  const children = Array.from({ length: 2 * BATCH_SIZE }, (_, i) => spanOf(1, i + 3, {}, { parent: 1, status }));
  expect(statusAfter(...children)).toBe("failed");
  expect(statusAfter(spanOf(1, 1))).toBe("completed");
  expect(statusAfter(spanOf(1, 2, {}, { status }))).toBe("failed");
  store.close();
});

it("ignores a run's log records when they come back, and keeps another app's under the same span", () => {
  const store = new Store(":memory:");
  const [own, other] = ORIGINS.map((origin, i) => logOf(`line ${i}`, { traceId: TRACE, spanId: hexId(1), origin }));
  store.traces.add({ spans: [spanOf(1, 1, {}, { origin: own.origin })], logs: [own] }, OWNER);
  store.traces.add({ spans: [], logs: [own, other] });
  expect(store.traces.logs(TRACE)).toEqual([own, other]);
  store.close();
});
