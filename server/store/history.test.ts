import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { hexId } from "../testing/otlp.ts";
import { logOf, originOf, START_MS, spanOf, turns } from "../testing/spans.ts";
import { percentilesOf } from "../trace/chart.ts";
import { MEASURES } from "../trace/measures.ts";
import { termsOf } from "../trace/search-text.ts";
import { Store } from "./store.ts";

let store: Store;
beforeEach(() => {
  store = new Store(":memory:");
  return () => store.close();
});

const idOf = (trace) => hexId(trace, 32);
const add = (spans, logs = [], owner = {}) => store.traces.add({ spans, logs }, owner);
function catchUp(budgetMs = 1000) {
  while (store.indexer.behind > 0) store.indexer.step(budgetMs);
}
function find(filter) {
  catchUp();
  return store.history.list({ limit: 50, ...filter }).items.map(({ traceId }) => Number.parseInt(traceId, 16));
}
const said = (trace, ...texts) => spanOf(trace, 1, { "gen_ai.input.messages": turns(...texts) });
const FAILED = { status: { code: 2, message: "the card was declined" } };

describe("the list", () => {
  it("filters by service, status, errors, time and pin", () => {
    add([spanOf(1, 1), spanOf(2, 1, {}, FAILED), spanOf(3, 1), spanOf(3, 2, {}, { ...FAILED, parent: 1 })]);
    add([spanOf(4, 1, {}, { origin: originOf("bank") })]);
    add([spanOf(5, 1)], [], { entityId: "shop" });
    store.history.setPinned(idOf(1), true);

    expect(find({})).toEqual([5, 4, 3, 2, 1]);
    expect(find({ service: "shop" })).toEqual([3, 2, 1]);
    expect(find({ entity: "shop" })).toEqual([5]);
    expect(find({ status: "failed" })).toEqual([2]);
    expect(find({ errors: true })).toEqual([3, 2]);
    expect(find({ errors: true, status: "completed" })).toEqual([3]);
    expect(find({ from: START_MS + 2000, to: START_MS + 4000 })).toEqual([3, 2]);
    expect(find({ pinned: true })).toEqual([1]);
  });

  it("hides a build unless it failed or is asked for", () => {
    const build = { name: "workflow.build" };
    add([spanOf(1, 1, {}, build), spanOf(2, 1, {}, { ...build, ...FAILED }), spanOf(3, 1, {}, build), spanOf(3, 2)]);
    expect([find({}), find({ builds: true })]).toEqual([
      [3, 2],
      [3, 2, 1],
    ]);
  });

  it("pages through traces that start together, though the last one shown is deleted", () => {
    add([1, 2, 3, 4].map((trace) => spanOf(trace, 1, {}, { atMs: START_MS + 0.123 })));
    const { items, hasMore } = store.history.list({ limit: 2 });
    store.eraser.trace(items[1].traceId);
    expect([hasMore, find({ before: items[1].cursor })]).toEqual([true, [2, 1]]);
  });
});

describe("search", () => {
  it.each([
    ["東京の天気を教えて", "東京"],
    ["東京の天気を教えて", "天気を教"],
    ["明日はGPT4で", "gpt4"],
    ["コーヒーを注文", "ｺｰﾋｰ"],
    ["shipped🎉today", "🎉"],
    ["I ❤️ it 👍🏽", "❤ 👍"],
    ["Café in Zürich", "cafe ZURICH"],
    ["Привет, мир", "привет"],
    ["It was refunded", "refund"],
    ["first\nsecond", "second"],
    ["a\0hidden", "hidden"],
    ["order A-1042 failed", "a-1042"],
    ["this AND that NEAR(x)", 'AND NEAR(x) "this'],
  ])("finds %j by %j, and shows where", (text, q) => {
    add([said(1, text), said(2, "京都の東, other words")]);
    expect(find({ q })).toEqual([1]);
    expect(store.search.match(idOf(1), termsOf(q))?.spanId).toBe(hexId(1));
  });

  it("reads JSON with escapes, as Python writes it", () => {
    add([spanOf(1, 1, { "gen_ai.tool.call.arguments": '{"city": "\\u6771\\u4eac", "days": 14}' })]);
    expect(find({ q: "東京 14" })).toEqual([1]);
    expect(store.search.match(idOf(1), termsOf("京"))?.excerpt).toEqual(["東", "京", ""]);
  });

  it("needs every word, from any span or log record, and keeps a phrase together", () => {
    add([said(1, "red apple"), said(2, "apple red")]);
    catchUp();
    add([spanOf(1, 2, {}, FAILED)], [logOf("retrying", { traceId: idOf(1), spanId: hexId(2) })]);
    expect(find({ q: "apple declined retrying" })).toEqual([1]);
    expect(find({ q: '"apple red"' })).toEqual([2]);
    expect(find({ q: "user" })).toEqual([]);
    expect(store.search.match(idOf(1), termsOf("retry"))).toEqual({ spanId: hexId(2), excerpt: ["", "retry", "ing"] });
  });

  it("takes any text as text", () => {
    add([said(1, "plain")], [logOf("plain")]);
    const syntax = fc.constantFrom(
      '"',
      "'",
      "*",
      "(",
      ")",
      ":",
      "^",
      "-",
      " ",
      "OR",
      "NOT",
      "\0",
      "\\",
      "{",
      "\ud83c",
      "%",
    );
    const property = fc.property(
      fc.string({ unit: fc.oneof(syntax, fc.string({ unit: "binary", maxLength: 1 })), minLength: 1 }),
      (text) => {
        const q = `absent ${text}`;
        expect([find({ q }), store.logs.list({ q, limit: 5 }).items]).toEqual([[], []]);
        store.search.match(idOf(1), termsOf(text));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it("finds a message in the turn that first had it, and not in every later prompt", () => {
    const texts = ["alpha", "bravo", "charlie"].map((word) => `${word} ${"filler ".repeat(50)}`);
    add([said(1, texts[0])], [], { conversationId: "c", entityId: "e" });
    add([said(2, ...texts)], [], { conversationId: "c", entityId: "e" });
    add([said(3, ...texts)]);
    expect([find({ q: "alpha" }), find({ q: "charlie" })]).toEqual([
      [3, 1],
      [3, 2],
    ]);
  });

  it("forgets a deleted trace, and indexes one that takes its keys", () => {
    add([said(1, "kept"), said(2, "secret")], [logOf("whispered", { traceId: idOf(2) })]);
    catchUp();
    store.eraser.trace(idOf(2));
    add([said(3, "fresh")], [logOf("spoken", { traceId: idOf(3) })]);
    expect(["secret", "whispered", "fresh spoken", "kept"].map((q) => find({ q }))).toEqual([[], [], [3], [1]]);
  });
});

it("lists logs by severity, source, trace and words", () => {
  const logs = [
    logOf("cache is cold", { severity: 5 }),
    logOf("disk 満杯", { severity: 17, traceId: idOf(1), spanId: hexId(1) }),
    logOf({ note: "disk is slow" }, { severity: 13, origin: originOf("bank") }),
  ];
  for (const log of logs) add([], [log]);
  catchUp();
  const lines = (filter) => store.logs.list({ limit: 9, ...filter }).items.map(({ excerpt }) => excerpt.join(""));
  expect(lines({ severity: 13 })).toEqual(["disk is slow", "disk 満杯"]);
  expect(lines({ q: "disk", service: "shop" })).toEqual(["disk 満杯"]);
  expect(lines({ q: "満" })).toEqual(lines({ trace: idOf(1) }));
  expect(lines({ q: "disk", before: 3 })).toEqual(["disk 満杯"]);
  expect(lines({ before: 2 })).toEqual(["cache is cold"]);
});

describe("measurements", () => {
  const STEPS = { fromMs: START_MS, stepMs: 1000, count: 60 };
  const chat = (more = {}) => ({ "gen_ai.operation.name": "chat", "gen_ai.request.model": "m", ...more });
  const valuesOf = (measure) =>
    store.measurements
      .series({})
      .filter(({ kind }) => kind === measure.kind)
      .flatMap(({ key }) => [...store.measurements.cells(key, measure, STEPS)].flatMap(({ values }) => values))
      .sort((a, b) => a - b);

  it("counts each call once, in whatever order and however often its spans arrive", () => {
    const spans = [
      spanOf(1, 1, { "gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 30 }, { ms: 50 }),
      spanOf(1, 2, chat({ "gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 7 }), { parent: 1, ms: 12 }),
      spanOf(1, 3, chat({ "gen_ai.usage.input_tokens": 10, "gen_ai.request.model": "m-2" }), { parent: 2, ms: 11 }),
      spanOf(1, 4, chat({ "gen_ai.usage.input_tokens": 20 }), { parent: 1, ms: 20 }),
      spanOf(1, 5, chat({ "gen_ai.usage.input_tokens": 99, "devui.replayed": true }), { parent: 1 }),
      spanOf(1, 6, chat(), { parent: 1, endNs: undefined }),
    ];
    const arrivals = fc.shuffledSubarray([...spans, ...spans], { minLength: 2 * spans.length });
    const property = fc.property(arrivals, (order) => {
      store.eraser.trace(idOf(1));
      for (const span of order) {
        add([span]);
        catchUp(0);
      }
      expect([MEASURES.model, MEASURES.input, MEASURES.output].map(valuesOf)).toEqual([
        [11_000, 20_000],
        [10, 20],
        [7],
      ]);
    });
    fc.assert(property, { seed: 5, numRuns: 50 });
  });

  it("gives exact percentiles, and loses a deleted trace", () => {
    add(Array.from({ length: 20 }, (_, at) => spanOf(at + 1, 1, chat(), { ms: at + 1 })));
    catchUp();
    expect(percentilesOf([valuesOf(MEASURES.model)])).toEqual({ count: 20, p50: 10_000, p95: 19_000 });
    store.eraser.trace(idOf(20));
    expect(valuesOf(MEASURES.model).at(-1)).toBe(19_000);
  });
});
