// The workflow page in a real browser while large runs are live. Busy time is the main thread's own CPU time.
import { busyMs, runWorkflow, withPage } from "./lib/browser.ts";
import { percentile, report } from "./lib/measure.ts";
import { chainOf, fanOf, workflowFile } from "./lib/slow-workflows.ts";

const CASES = {
  "A chain of 200": chainOf(200),
  "A fan of 200": fanOf(200),
  "A loop of 10,000 steps": workflowFile(
    ".addEdge(start, start, { when: (n) => n > 0 }).addEdge(start, end, { when: (n) => n <= 0 })",
  ),
};

const files = Object.fromEntries(Object.values(CASES).map((file, index) => [`case_${index}.ts`, file]));
await withPage(files, async (page, devui) => {
  for (const [index, label] of Object.keys(CASES).entries()) {
    await page.goto(devui.link(`/entities/case_${index}`));
    await page.getByRole("button", { name: "Zoom in" }).waitFor();
    const gaps: number[] = [];
    const busy = await busyMs(page, async () => gaps.push(...(await runWorkflow(page))));
    report(`${label}: main thread busy`, (100 * busy) / gaps.reduce((sum, gap) => sum + gap), "%");
    report(`${label}: time between frames, p95`, percentile(gaps, 0.95), "ms", "under 50");
  }
});
