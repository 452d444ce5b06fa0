// The web app in a real browser, at ten times the usual size. The longest task is 0 where none took over 50 ms.
import type { Page } from "@playwright/test";
import type { Run } from "../server/protocol/run.ts";
import type { Devui } from "../server/testing/devui.ts";
import { agentFile, type Files } from "../server/testing/project.ts";
import { busyMs, domNodes, type Probe, runWorkflow, withPage } from "./lib/browser.ts";
import { elapsedMs, percentile, report } from "./lib/measure.ts";
import { chainOf, fanOf } from "./lib/slow-workflows.ts";

declare const probe: Probe;

const shown = (page: Page, selector: string, text?: string) =>
  page.evaluate(([selector, text]) => probe.framesUntil(selector, text), [selector, text] as const);

const pageOf = (devui: Devui, { entityId, conversationId }: Run) =>
  devui.link(`/entities/${entityId}?conversation=${conversationId}`);

/** `work` ends once the page can be used. What the page does in the half second after that counts as well. */
async function step(page: Page, label: string, work: () => Promise<unknown>): Promise<void> {
  await page.evaluate(() => probe.tasks.splice(0));
  let ms = 0;
  const busy = await busyMs(page, async () => {
    ms = await elapsedMs(work);
    await page.waitForTimeout(500);
  });
  const longest = await page.evaluate(() => Math.max(0, ...probe.tasks));
  const rest = [`CPU ${Math.round(busy)} ms`, `longest task ${longest} ms`, `${await domNodes(page)} DOM nodes`];
  report(label, ms, `ms; ${rest.join(", ")}`);
}

const open = (page: Page, label: string, url: string, selector: string, text?: string) =>
  step(page, label, () => page.goto(url).then(() => shown(page, selector, text)));

const click = (page: Page, label: string, target: string, selector: string, text?: string) =>
  step(page, label, () => page.click(target).then(() => shown(page, selector, text)));

async function type(page: Page, label: string, target: string, text: string): Promise<void> {
  await page.focus(target);
  await page.evaluate(() => probe.keys.splice(0));
  await page.keyboard.type(text, { delay: 100 });
  report(`${label}: key press to paint, p95`, percentile(await page.evaluate(() => probe.keys), 0.95), "ms");
}

const names = Array.from({ length: 500 }, (_, i) => `agent_${i}`);
const manyAgents: Files = Object.fromEntries(names.map((name) => [`${name}.ts`, agentFile()]));

async function rail(page: Page, devui: Devui): Promise<void> {
  await page.goto(devui.link("/logs"));
  await open(page, "500 entities: open the start page", devui.link("/"), "nav a", "499");
  await click(page, "  open one", "nav a[href$=agent_250]", "textarea");
  await type(page, "  filter the rail", "nav input", "agent 49");
  await click(page, "  open the palette", "nav button[aria-label^=Search]", "[cmdk-item]");
  await type(page, "  filter the palette", "[cmdk-input]", "agent 49");
}

async function conversation(page: Page, devui: Devui): Promise<void> {
  const { run: first } = await devui.run("weather", "turn 0");
  for (let turn = 1; turn < 1000; turn++) await devui.run("weather", `turn ${turn}`, first.conversationId);
  const url = pageOf(devui, first);
  await open(page, "1,000 turns: open the latest", url, "article", "turn 999");
  await type(page, "  type", "textarea", "One more, with a few words.");
  await open(page, "  open a link to the first", `${url}&run=${first.id}`, "article[aria-current=true]", "turn 0");
  await click(page, "  show all the turns in between", "button:text('in between')", "article:nth-child(1000)");
  await type(page, "  type below all of them", "textarea", " tokens=200 gap=5");
  await click(page, "  stream a reply of one second there", "[aria-label=Send]", "article:last-child", "w199");
  await click(page, "  inspect its prompt", "[role=treeitem]:has-text('scripted')", "aside", "One more");
}

const ROWS =
  "Array.from({ length: 100_000 }, (_, id) => ({ id, name: 'Item ' + id, note: 'A few words. '.repeat(5) }))";

async function toolResult(page: Page, devui: Devui): Promise<void> {
  const { run } = await devui.run("hoarder", "tools=1");
  await open(page, "A 10 MB tool result: open the chat", pageOf(devui, run), "article", "w19");
  await click(page, "  unfold and inspect it", "article button:has-text('get_weather')", "aside pre", "Item 1");
  await click(page, "  show all of it", "article button:text('Show all')", "article pre > .block");
  await type(page, "  type beside it", "textarea", "Still smooth?");
  await click(
    page,
    "  inspect the prompt that holds it",
    "[role=treeitem]:has-text('scripted') >> nth=1",
    "aside",
    "w19",
  );
}

async function workflow(page: Page, devui: Devui, id: string, label: string): Promise<void> {
  const card = "[aria-label='Workflow graph'] [data-key]";
  await open(page, `${label}: open its graph`, devui.link(`/entities/${id}`), card);
  let gaps: number[] = [];
  await step(page, "  run it for five seconds", async () => {
    gaps = await runWorkflow(page);
  });
  report("  time between frames, p95", percentile(gaps, 0.95), "ms", "under 50");
  await click(page, "  show the whole graph", "[aria-label='Show the whole graph']", "[aria-label='Workflow graph']");
  await click(page, "  list its executors", "[aria-label='Go to an executor']", "[role=option]");
  const [{ traceId }] = (await devui.json(`/api/traces?entity=${id}`)).items;
  await step(page, "  open its timeline, under the graph", async () => {
    await page.goto(devui.link(`/traces/${traceId}`));
    await Promise.all([shown(page, "[role=treeitem]"), shown(page, card)]);
  });
}

await withPage(manyAgents, rail);
const files = {
  "weather.ts": agentFile(),
  "hoarder.ts": agentFile(`() => ${ROWS}`),
  "chain.ts": chainOf(1000),
  "fan.ts": fanOf(1000),
};
await withPage(files, async (page, devui) => {
  await page.goto(devui.link("/logs"));
  await conversation(page, devui);
  await toolResult(page, devui);
  await workflow(page, devui, "chain", "A chain of 1,000");
  await workflow(page, devui, "fan", "A fan of 1,000");
});
