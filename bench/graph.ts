// The workflow page in a real browser while large runs are live. Busy time is the main thread's own CPU time.
import { chromium } from "@playwright/test";
import { findChromium } from "../.ci/chromium.mjs";
import { Devui } from "../server/testing/devui.ts";
import { percentile, report } from "./lib/measure.ts";

const workflowFile = (edges: string) => `
  import { setTimeout as sleep } from "node:timers/promises";
  import { executor, WorkflowBuilder } from "agent-devui";
  import { z } from "zod";
  const step = (id, ms) => executor({ id, input: z.number(), run: (n, ctx) => sleep(ms).then(() => ctx.send(n - 1)) });
  const steps = (ms) => Array.from({ length: 198 }, (_, i) => step("step_" + i, ms(i)));
  const start = step("start", 1);
  const end = executor({ id: "end", run: (_, ctx) => ctx.output("done") });
  export const workflow = new WorkflowBuilder({ start, maxIterations: 20_000 })${edges}.build();`;

const CASES = {
  "A chain of 200": ".addChain([start, ...steps(() => 25), end])",
  "A fan of 200": ".addFanOut(start, (globalThis.fan = steps((i) => 25 * i))).addFanIn(fan, end)",
  "A loop of 10,000 steps":
    ".addEdge(start, start, { when: (n) => n > 0 }).addEdge(start, end, { when: (n) => n <= 0 })",
};

const files = Object.fromEntries(Object.values(CASES).map((edges, index) => [`case_${index}.ts`, workflowFile(edges)]));
const devui = await Devui.start({ files });
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  for (const [index, label] of Object.keys(CASES).entries()) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const busySeconds = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0;

    await page.goto(devui.link(`/entities/case_${index}`));
    await page.getByRole("button", { name: "Zoom in" }).waitFor();
    await page.getByRole("spinbutton").fill("10000");
    await page.keyboard.press("Enter");
    const [before, beganMs] = [await busySeconds(), performance.now()];
    const gaps = await page.evaluate(async () => {
      const times: number[] = [];
      for (let last = performance.now(); !document.querySelector("[aria-label^='end, Completed']"); ) {
        const at = await new Promise(requestAnimationFrame);
        times.push(at - last);
        last = at;
      }
      return times;
    });
    const share = ((await busySeconds()) - before) / ((performance.now() - beganMs) / 1000);
    report(`${label}: main thread busy`, 100 * share, "%");
    report(`${label}: time between frames, p95`, percentile(gaps, 0.95), "ms", "under 50");
    await page.close();
  }
} finally {
  await browser.close();
  await devui.close();
}
