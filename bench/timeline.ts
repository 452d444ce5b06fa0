// The debug panel in a real browser: how soon a span is painted, and how large and busy traces feel.
import { createRequire } from "node:module";
import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../.ci/chromium.mjs";
import { Devui } from "../server/testing/devui.ts";
import { largeTrace, storeSpans } from "../server/testing/large-trace.ts";
import { rowsOf } from "../server/testing/live-client.ts";
import { agentFile } from "../server/testing/project.ts";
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

/** Runs in the page. A message posted from a frame's callback arrives once that frame has been painted. */
const PROBE = `
  window.__name = (value) => value;
  window.probe = { painted: [], tasks: [], keys: [] };
  const now = () => performance.timeOrigin + performance.now();
  const afterPaint = (then) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = then;
    port2.postMessage(0);
  });
  const seen = new Set();
  new MutationObserver(() => {
    if (!probe.watchesRows) return;
    const rows = [...document.querySelectorAll("[role=treeitem]")].filter(({ id }) => !seen.has(id) && seen.add(id));
    const names = rows.map((row) => row.querySelector("[title]").title);
    if (names.length) afterPaint(() => probe.painted.push(...names.map((name) => ({ name, atMs: now() }))));
  }).observe(document, { childList: true, subtree: true });
  new PerformanceObserver((list) => probe.tasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
  addEventListener("keydown", ({ timeStamp }) => afterPaint(() => probe.keys.push(performance.now() - timeStamp)));
`;

declare const probe: {
  watchesRows: boolean;
  painted: { name: string; atMs: number }[];
  tasks: number[];
  keys: number[];
};

async function start(page: Page, entityId: string, message = "tools=1"): Promise<void> {
  await page.goto(devui.link(`/entities/${entityId}`));
  await page.getByText("No run yet").waitFor();
  await page.evaluate((watchesRows) => Object.assign(probe, { watchesRows }), entityId === "ticker");
  await page.getByRole("textbox", { name: "Message" }).fill(message);
  await page.keyboard.press("Enter");
}

const finished = (page: Page) => page.locator("article[aria-busy=false]").waitFor({ timeout: 120_000 });

async function spanToPaint(page: Page): Promise<void> {
  await start(page, "ticker");
  await finished(page);
  const ticks = (await page.evaluate(() => probe.painted)).filter(({ name }) => name.startsWith("tick "));
  const delays = ticks.map(({ name, atMs }) => atMs - Number(name.slice(5)));
  report(`Span start to painted row, median of ${delays.length}`, median(delays), "ms");
  report("The same, p95", percentile(delays, 0.95), "ms", "under 50");
}

/** The first span of a new conversation, whose page and panel have yet to be rendered. */
async function firstSpanToPaint(page: Page): Promise<void> {
  const delays: number[] = [];
  for (let i = 0; i < 10; i++) {
    const reply = page.waitForResponse("**/chat/runs");
    await start(page, "ticker", "hello");
    await finished(page);
    const [root] = await rowsOf(devui, (await (await reply).json()).traceId);
    delays.push((await page.evaluate(() => probe.painted))[0].atMs - root.startMs);
  }
  report("The same for the first span on a fresh page, median of 10", median(delays), "ms");
}

/** From following a link inside the app to the first painted rows. */
async function open(page: Page, traceId: string): Promise<{ ms: number; longestTaskMs: number }> {
  await page.goto(devui.link("/entities/ticker"));
  await page.getByText("No run yet").waitFor();
  await page.waitForTimeout(500);
  const beganMs = await page.evaluate((path) => {
    Object.assign(probe, { watchesRows: true, tasks: [] });
    history.pushState(null, "", path);
    return performance.timeOrigin + performance.now();
  }, `/traces/${traceId}`);
  await page.waitForFunction(() => probe.painted.length > 0, undefined, { polling: 200 });
  await page.waitForTimeout(1000);
  const { painted, tasks } = await page.evaluate(() => probe);
  return { ms: painted[0].atMs - beganMs, longestTaskMs: Math.max(0, ...tasks) };
}

async function opening(page: Page, traceId: string, label: string, target: string): Promise<number> {
  const samples = [];
  for (let i = 0; i < 5; i++) samples.push(await open(page, traceId));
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

async function typingInFlood(page: Page): Promise<void> {
  await start(page, "flood");
  await page.getByRole("textbox", { name: "Message" }).focus();
  const typing = page.keyboard.type("Typing while the spans pour in. ".repeat(3), { delay: 100 });
  await Promise.all([typing, finished(page)]);
  await page.getByText("50,004 spans").waitFor();
  const keys = await page.evaluate(() => probe.keys.slice(1));
  report("Key press to paint while 5,000 spans a second arrive, median", median(keys), "ms");
  report("The same, p95", percentile(keys, 0.95), "ms", "under 100");
}

const devui = await Devui.start({ files });
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(PROBE);
  // Chromium keeps both cores busy for a while after it starts.
  await page.waitForTimeout(3000);

  await spanToPaint(page);
  await firstSpanToPaint(page);
  const [small, large] = [largeTrace(2000), largeTrace(100_000)];
  await storeSpans(devui, [...small, ...large]);
  const longestTaskMs = await opening(page, small[0].traceId, "2,000", "under 200");
  report("Its longest task over 50 ms (0 for none)", longestTaskMs, "ms", "none");
  await opening(page, large[0].traceId, "100,000", "under 1,500");
  report("Its DOM nodes", await page.evaluate(() => document.querySelectorAll("*").length), "nodes", "under 3,000");
  for (const gesture of ["scroll", "zoom"] as const) {
    report(`Its time between frames in a ${gesture}, p95`, percentile(await frameTimes(page, gesture), 0.95), "ms");
  }
  await typingInFlood(page);
} finally {
  await browser.close();
  await devui.close();
}
