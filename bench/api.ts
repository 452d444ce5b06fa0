// The /v1 routes on a full data folder: 10,000 conversations, one of which has 10,000 items.
import { Devui, REPO } from "../server/testing/devui.ts";
import { medianMs, report } from "./lib/measure.ts";
import { respond } from "./lib/respond.ts";

const COUNT = 10_000;
const TARGET = "under 20";

const devui = await Devui.start({ dir: `${REPO}bench/entities` });
const time = (path: string) => medianMs(() => devui.json(path), { runs: 21 });
const history = (length: number) =>
  Array.from({ length }, (_, i) => ({ role: i % 2 ? "assistant" : "user", content: `Message ${i} of a long talk.` }));

try {
  const ids: string[] = [];
  for (let i = 0; i < COUNT; i++) {
    ids.push((await devui.json("/v1/conversations", { metadata: { agent_id: i === 0 ? "rare" : "common" } })).id);
  }
  report("10,000 conversations: first page", await time("/v1/conversations"), "ms", TARGET);
  report("10,000 conversations: last page", await time(`/v1/conversations?after=${ids[100]}`), "ms", TARGET);
  report(
    "10,000 conversations: a filter that one matches",
    await time("/v1/conversations?agent_id=rare"),
    "ms",
    TARGET,
  );

  const items = `/v1/conversations/${ids[0]}/items`;
  const { data } = await devui.json(items, { items: history(COUNT) });
  report("10,000 items: first page", await time(items), "ms", TARGET);
  report("10,000 items: last page", await time(`${items}?after=${data.at(-101).id}`), "ms", TARGET);

  const session = await respond(devui, "bench_chain", "0");
  report("a workflow's 100 checkpoints and 400 spans", await time(`/v1/conversations/${session}/items`), "ms");

  for (const length of [100, 1000, COUNT]) {
    const { id } = await devui.json("/v1/conversations", { items: history(length) });
    const turn = await medianMs(() => respond(devui, "bench_agent", "tokens=20", id));
    report(`turn after ${length.toLocaleString("en")} messages`, turn, "ms");
  }
} finally {
  await devui.close();
}
