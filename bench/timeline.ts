// The debug panel in a real browser: how soon a span is painted, and how large and busy traces feel.
import { createRequire } from "node:module";
import type { Page } from "@playwright/test";
import type { Devui } from "../server/testing/devui.ts";
import { largeTrace, storeSpans } from "../server/testing/large-trace.ts";
import { rowsOf } from "../server/testing/live-client.ts";
import { agentFile } from "../server/testing/project.ts";
import { domNodes, type Probe, withPage } from "./lib/browser.ts";
import { median, percentile, report } from "./lib/measure.ts";

const OTEL = `import { trace } from ${JSON.stringify(createRequire(import.meta.url).resolve("@opentelemetry/api"))};
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tracer = trace.getTracer("bench");`;

const files = {
  // Each span is named after the moment of its start.
  "ticker.ts": agentFile(
    `async () => {
      for (let i = 0; i < 100; i++) {
        const span = tracer.startSpan("tick " + (performance.timeOrigin + performance.now()));
        await sleep(70);
        span.end();
      }
    }`,
    { prelude: OTEL },
  ),
  "flood.ts": agentFile(
    `async () => {
      for (let made = 0, began = Date.now(); made < 50_000; await sleep(10)) {
        for (; made < Math.min(50_000, (Date.now() - began) * 5); made++) tracer.startSpan("item " + made).end();
      }
    }`,
    { prelude: OTEL },
  ),
};

declare const probe: Probe;

async function start(page: Page, devui: Devui, entityId: string, message = "tools=1"): Promise<void> {
  await page.goto(devui.link(`/entities/${entityId}`));
  await page.getByText("No run yet").waitFor();
  if (entityId === "ticker") await page.evaluate(() => probe.watchRows());
  await page.getByRole("textbox", { name: "Message" }).fill(message);
  await page.keyboard.press("Enter");
}

const finished = (page: Page) => page.locator("article[aria-busy=false]").waitFor();

async function spanToPaint(page: Page, devui: Devui): Promise<void> {
  await start(page, devui, "ticker");
  await finished(page);
  const ticks = (await page.evaluate(() => probe.painted)).filter(({ name }) => name.startsWith("tick "));
  const delays = ticks.map(({ name, atMs }) => atMs - Number(name.slice(5)));
  report(`Span start to painted row, median of ${delays.length}`, median(delays), "ms");
  report("The same, p95", percentile(delays, 0.95), "ms", "under 50");
}

/** The first span of a new conversation, whose page and panel have yet to be rendered. */
async function firstSpanToPaint(page: Page, devui: Devui): Promise<void> {
  const delays: number[] = [];
  for (let i = 0; i < 10; i++) {
    const reply = page.waitForResponse("**/chat/runs");
    await start(page, devui, "ticker", "hello");
    await finished(page);
    const [root] = await rowsOf(devui, (await (await reply).json()).traceId);
    delays.push((await page.evaluate(() => probe.painted))[0].atMs - root.startMs);
  }
  report("The same for the first span on a fresh page, median of 10", median(delays), "ms");
}

/** From following a link inside the app to the first painted rows. */
async function open(page: Page, devui: Devui, traceId: string): Promise<{ ms: number; longestTaskMs: number }> {
  await page.goto(devui.link("/entities/ticker"));
  await page.getByText("No run yet").waitFor();
  await page.waitForTimeout(500);
  const beganMs = await page.evaluate((path) => {
    probe.tasks = [];
    probe.watchRows();
    history.pushState(null, "", path);
    return performance.timeOrigin + performance.now();
  }, `/traces/${traceId}`);
  await page.waitForFunction(() => probe.painted.length > 0, undefined, { polling: 200 });
  await page.waitForTimeout(1000);
  const { painted, tasks } = await page.evaluate(() => ({ painted: probe.painted, tasks: probe.tasks }));
  return { ms: painted[0].atMs - beganMs, longestTaskMs: Math.max(0, ...tasks) };
}

async function opening(page: Page, devui: Devui, traceId: string, label: string, target: string): Promise<number> {
  const samples = [];
  for (let i = 0; i < 5; i++) samples.push(await open(page, devui, traceId));
  report(`Open a trace of ${label} spans`, median(samples.map(({ ms }) => ms)), "ms", target);
  return median(samples.map(({ longestTaskMs }) => longestTaskMs));
}

/** The time between frames while each frame scrolls or zooms. */
const frameTimes = (page: Page, gesture: "scroll" | "zoom") =>
  page.evaluate(async (gesture) => {
    const tree = document.querySelector("[role=tree]") as HTMLElement;
    const times: number[] = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 180; frame++) {
      if (gesture === "scroll") tree.scrollTop += 130;
      else tree.dispatchEvent(new WheelEvent("wheel", { ctrlKey: true, deltaY: frame < 90 ? -8 : 8, clientX: 900 }));
      const at = await new Promise(requestAnimationFrame);
      times.push(at - last);
      last = at;
    }
    return times;
  }, gesture);

async function typingInFlood(page: Page, devui: Devui): Promise<void> {
  await start(page, devui, "flood");
  await page.getByRole("textbox", { name: "Message" }).focus();
  const typing = page.keyboard.type("Typing while the spans pour in. ".repeat(3), { delay: 100 });
  await Promise.all([typing, finished(page)]);
  await page.getByText("50,004 spans").waitFor();
  const keys = await page.evaluate(() => probe.keys.slice(1));
  report("Key press to paint while 5,000 spans a second arrive, median", median(keys), "ms");
  report("The same, p95", percentile(keys, 0.95), "ms", "under 100");
}

await withPage(files, async (page, devui) => {
  await spanToPaint(page, devui);
  await firstSpanToPaint(page, devui);
  const [small, large] = [largeTrace(2000), largeTrace(100_000)];
  await storeSpans(devui, [...small, ...large]);
  const longestTaskMs = await opening(page, devui, small[0].traceId, "2,000", "under 200");
  report("Its longest task over 50 ms (0 for none)", longestTaskMs, "ms", "none");
  await opening(page, devui, large[0].traceId, "100,000", "under 1,500");
  report("Its DOM nodes", await domNodes(page), "nodes", "under 3,000");
  for (const gesture of ["scroll", "zoom"] as const) {
    report(`Its time between frames in a ${gesture}, p95`, percentile(await frameTimes(page, gesture), 0.95), "ms");
  }
  await typingInFlood(page, devui);
});
