import { expect, it, onTestFinished } from "vitest";
import { Store } from "../store/store.ts";
import { PATIENTLY } from "../testing/fixture.ts";
import { spanOf } from "../testing/spans.ts";
import { Feed } from "./feed.ts";
import { Indexing } from "./indexing.ts";

function receive(spanCount) {
  const store = new Store(":memory:");
  const feed = new Feed();
  const indexing = new Indexing(store.indexer, feed);
  onTestFinished(() => {
    indexing.close();
    store.close();
  });
  const spans = Array.from({ length: spanCount }, (_, at) => spanOf(at + 1, 1));
  feed.publishRows(store.traces.add({ spans, logs: [] }));
  return { indexer: store.indexer, indexing };
}

it("leaves what has just arrived alone, and indexes it unasked once all is quiet", async () => {
  const { indexer } = receive(10);
  await new Promise(setImmediate);
  expect(indexer.behind).toBe(10);
  await expect.poll(() => indexer.behind, PATIENTLY).toBe(0);
});

it("answers a search from part of a large backlog, and says how much is left", async () => {
  const { indexing } = receive(20_000);
  const behind = await indexing.catchUp();
  expect([behind > 0, behind < 20_000]).toEqual([true, true]);
  await expect.poll(() => indexing.catchUp(), PATIENTLY).toBe(0);
});
