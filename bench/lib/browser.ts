import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../../.ci/chromium.mjs";
import { Devui } from "../../server/testing/devui.ts";
import type { Files } from "../../server/testing/project.ts";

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
  const rowWatcher = new MutationObserver(() => {
    const rows = [...document.querySelectorAll("[role=treeitem]")].filter(({ id }) => !seen.has(id) && seen.add(id));
    const names = rows.map((row) => row.querySelector("[title]").title);
    if (names.length) afterPaint(() => probe.painted.push(...names.map((name) => ({ name, atMs: now() }))));
  });
  probe.watchRows = () => rowWatcher.observe(document, { childList: true, subtree: true });
  probe.framesUntil = async (selector, text = "") => {
    const times = [];
    const isThere = () => [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text));
    for (let last = performance.now(); !isThere(); ) {
      const at = await new Promise(requestAnimationFrame);
      if (times.push(at - last) > 1800) throw new Error("This never came: " + selector + " " + text);
      last = at;
    }
    await new Promise(afterPaint);
    return times;
  };
  new PerformanceObserver((list) => probe.tasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
  addEventListener("keydown", ({ timeStamp }) => afterPaint(() => probe.keys.push(performance.now() - timeStamp)));
`;

/** What a page has measured of itself, in ms. */
export interface Probe {
  /** Timeline rows, since `watchRows`. */
  painted: { name: string; atMs: number }[];
  /** The tasks that took over 50 ms. */
  tasks: number[];
  /** From each key press to its paint. */
  keys: number[];
  watchRows(): void;
  /** The times between frames until such an element is painted. Playwright's own search would slow a large page. */
  framesUntil(selector: string, text?: string): Promise<number[]>;
}

/** Gives a server with these entities, and a page that has the global `probe`. */
export async function withPage(files: Files, work: (page: Page, devui: Devui) => Promise<void>): Promise<void> {
  const devui = await Devui.start({ files });
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(60_000);
    await page.addInitScript(PROBE);
    // Chromium keeps both cores busy for a while after it starts.
    await page.waitForTimeout(3000);
    await work(page, devui);
  } finally {
    await browser.close();
    await devui.close();
  }
}

export const domNodes = (page: Page): Promise<number> => page.evaluate(() => document.querySelectorAll("*").length);

/** The CPU time of the page's main thread during some work. */
export async function busyMs(page: Page, work: () => Promise<unknown>): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await work();
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
}

/** Runs the workflow whose form is open, and gives the times between frames until it has its result. */
export async function runWorkflow(page: Page): Promise<number[]> {
  await page.locator("input[type=number]").fill("10000");
  await page.keyboard.press("Enter");
  return page.evaluate(() => probe.framesUntil("[aria-label=Result]"));
}

declare const probe: Probe;
