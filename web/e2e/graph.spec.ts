import { readdirSync, readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { REPO } from "../../server/testing/devui.ts";
import { capture, traceRequest } from "../../server/testing/otlp.ts";
import { conversationOf, expect, send, test } from "./fixtures.ts";

const WORKFLOWS = new URL("workflows/", import.meta.url);
const files = Object.fromEntries(
  readdirSync(WORKFLOWS).map((name) => [name, readFileSync(new URL(name, WORKFLOWS), "utf8")]),
);

const graphOf = (page) => page.getByRole("region", { name: "Workflow graph" });
const item = (page, name) => graphOf(page).getByRole("button", { name });
const details = (page, kind) => page.getByRole("region", { name: `${kind} details` });
const selectedSpan = (page) => page.getByRole("treeitem", { selected: true });
const pageOf = (devui, run) => devui.link(`/entities/${run.entityId}?conversation=${run.conversationId}`);

async function show(page, devui, id, value) {
  const { run } = await devui.run(id, { value });
  await page.goto(pageOf(devui, run));
  return run;
}

test("the triage sample shows which way a ticket went and why, and shares its selection", async ({ page, launch }) => {
  const devui = await launch({ dir: `${REPO}agents` });
  await page.goto(devui.link("/entities/ticket_triage"));
  await expect(item(page, "classifier, Agent")).toBeVisible();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(item(page, /^billing_queue, Completed, \d/)).toBeVisible();
  await expect(item(page, "page_on_call, Not run")).toBeVisible();

  await item(page, "classifier to page_on_call, dropped").click();
  await expect(details(page, "Edge")).toContainText("This case was false, and the switch chose “billing_queue”.");
  await expect(details(page, "Edge").getByRole("listitem")).toHaveText([/"outage".*false/, /"billing".*true/]);
  await expect(details(page, "Edge")).toContainText("charged twice");
  await expect(selectedSpan(page)).toContainText("SwitchCase");

  await item(page, /^intake, /).click();
  await expect(selectedSpan(page)).toContainText("intake");
  await expect(details(page, "Executor")).toContainText("Harbor Coffee");
  await page.getByRole("treeitem", { name: /offline-rules/ }).click();
  await expect(graphOf(page).getByRole("button", { pressed: true })).toHaveAccessibleName(/^classifier, Completed/);
});

test("each outcome has its own line and explanation, and is accessible in both themes", async ({ page, launch }) => {
  const devui = await launch({ files });
  const strokes = () =>
    graphOf(page)
      .locator("path[marker-end]")
      .evaluateAll((paths) => paths.map((path) => path.getAttribute("stroke-dasharray")));
  await show(page, devui, "routes", "hi");
  await expect(item(page, "join, Waiting for messages, Awaits right")).toBeVisible();
  await expect(conversationOf(page)).toContainText('the fan-in to "join" was still waiting for "right"');
  await expect(conversationOf(page)).toContainText("finished with no output");
  await item(page, "left to join, buffered").click();
  await expect(details(page, "Edge")).toContainText("“join” runs once “right” has sent too");
  await item(page, "start to count, dropped").click();
  await expect(details(page, "Edge").getByRole("definition")).toHaveText(["number", "string", /expected number/]);
  const seen = await strokes();

  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const { violations } = await new AxeBuilder({ page })
      .include('[aria-label="Workflow graph"]')
      .include('[aria-label="Edge details"]')
      .analyze();
    expect(violations).toEqual([]);
  }

  await show(page, devui, "routes", "fail");
  await item(page, "start to right, failed").click();
  await expect(details(page, "Edge")).toContainText("The condition threw RangeError");
  await expect(details(page, "Edge")).toContainText("No ruler at hand");
  expect(new Set([...seen, ...(await strokes())]).size).toBe(4);

  await show(page, devui, "routes", "crash");
  await item(page, "left, Failed, TypeError").click();
  await expect(details(page, "Executor")).toContainText("No handle to hold");
});

test("a live run shows loops, streaming text and a sub-workflow that opens in place", async ({
  page,
  context,
  launch,
}) => {
  const devui = await launch({ files });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(pageOf(devui, await devui.begin("nested", { value: 3 })));
  await expect(item(page, "announcer, Running")).toContainText("we have lift-off");
  await expect(item(page, /^countdown, Completed, 3×/)).toBeVisible();
  await expect(item(page, "countdown to countdown, 2 delivered, 1 dropped")).toBeVisible();

  await expect(item(page, /^review\/lint,/)).toHaveCount(0);
  await item(page, "Steps of review").click();
  await expect(item(page, "review/lint to review/grade, delivered")).toBeVisible();

  devui.project.write({ go: "" });
  await expect(item(page, /^announcer, Completed/)).toBeVisible();
  await expect(page.getByRole("button", { name: "Run again" })).toBeVisible();
  await expect(conversationOf(page)).not.toContainText("no output");
  await item(page, "Copy as Mermaid").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('subgraph n1 ["review"]');
});

test("a superstep shows its checkpoint, and runs again with an edited message", async ({ page, launch }) => {
  const devui = await launch({ files });
  const run = await show(page, devui, "routes", "hi");
  await expect(item(page, "left to join, buffered")).toBeVisible();
  const slider = page.getByRole("slider", { name: "Superstep" });
  await slider.press("Home");
  await expect(details(page, "Superstep")).toContainText("Input for start");
  await slider.press("ArrowRight");
  await expect(item(page, "left, Not run")).toBeVisible();
  await expect(page).toHaveURL(/superstep=1/);
  await page.reload();
  await expect(details(page, "Superstep")).toContainText("From start");

  await details(page, "Superstep").getByRole("button", { name: "Edit" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill('"a longer one"');
  await dialog.getByRole("button", { name: "Run again from here" }).click();
  await expect(conversationOf(page)).toContainText("a longer one+a longer one");
  await expect(item(page, "start to right, delivered")).toBeVisible();
  await expect(graphOf(page)).toContainText("Forked after superstep 1");

  await page.goto(pageOf(devui, run));
  await expect(item(page, "start to right, dropped")).toBeVisible();
});

test("an executor whose call waits at a breakpoint says so", async ({ page, launch }) => {
  const devui = await launch({ dir: `${REPO}agents` });
  const breakpoints = [
    { when: "before", kind: "executor", name: "intake" },
    { when: "before", kind: "model" },
  ];
  await devui.fetch("/api/entities/ticket_triage/breakpoints", { method: "PUT", json: { breakpoints } });
  await page.goto(devui.link("/entities/ticket_triage"));
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(item(page, "intake, At a breakpoint")).toBeVisible();
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(item(page, "classifier, At a breakpoint")).toBeVisible();
  await expect(item(page, /^intake, Completed/)).toBeVisible();
});

test("without tracing, nodes keep their states, and a past run keeps its own graph", async ({ page, launch }) => {
  const devui = await launch({ files, args: [] });
  const run = await show(page, devui, "routes", "hi");
  await expect(item(page, "left, Completed")).toBeVisible();
  await expect(graphOf(page)).toContainText("Tracing was off");

  devui.project.write({ "routes.ts": files["routes.ts"].replace('relay("right")', 'relay("renamed")') });
  await devui.restart();
  await page.goto(devui.link("/entities/routes"));
  await expect(item(page, /^renamed,/)).toBeVisible();
  await page.goto(pageOf(devui, run));
  await expect(item(page, "right, Not run")).toBeVisible();
  await expect(item(page, /renamed/)).toHaveCount(0);
});

test("a pending question survives a restart, on the graph and in its form", async ({ page, launch }) => {
  const devui = await launch();
  await show(page, devui, "order", { item: "tea", giftWrap: false });
  await expect(item(page, /^check, Waiting for an answer/)).toBeVisible();
  await devui.restart("SIGKILL");
  await page.goto(devui.link(page.url().slice(devui.url.length)));
  await expect(item(page, /^check, Waiting for an answer/)).toBeVisible();
  await conversationOf(page).getByRole("button", { name: "Yes" }).click();
  await expect(item(page, /^pay, Waiting for an answer/)).toBeVisible();
  await expect(item(page, /^check, Completed, 2×/)).toBeVisible();
  await expect(item(page, "check to pay, delivered")).toBeVisible();
});

test("2,500 executors are read up close, seen from afar, and reached by keyboard and by name", async ({
  page,
  launch,
}) => {
  await show(page, await launch({ files }), "long", 0);
  const last = item(page, /^step_2500, Completed/);
  await expect(last).toBeInViewport();
  expect((await last.boundingBox()).height).toBeGreaterThan(28);

  await last.press("Home");
  await expect(item(page, /^step_1,/)).toBeInViewport();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(details(page, "Edge")).toContainText("Delivered in superstep 2");
  await page.keyboard.press("Escape");
  await expect(details(page, "Edge")).toHaveCount(0);

  await item(page, "Go to an executor").click();
  await page.keyboard.type("p_1200");
  await page.getByRole("option", { name: "step_1200" }).click();
  await expect(item(page, /^step_1200,/)).toBeInViewport();
  expect(await item(page, /^step_/).count()).toBeLessThan(100);

  await item(page, "Show the whole graph").click();
  await expect(item(page, /^step_/)).toHaveCount(1);
  await graphOf(page).getByRole("application").click();
  await expect(item(page, /^step_/).nth(3)).toBeVisible();
});

test("a Python app's trace gets the graph, once its definition has arrived", async ({ page, launch }) => {
  const devui = await launch({ files: {} });
  const request = JSON.parse(String(capture("workflow-type-mismatch.traces.json")));
  const [build, ...spans] = request.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
  const post = (spans) => devui.json("/api/import", traceRequest(spans));
  await post(spans);
  await page.goto(devui.link(`/traces/${spans[0].traceId}`));
  await expect(page.getByText("definition has not arrived")).toBeVisible();
  await post([build]);

  await item(page, "source to wants_int, dropped").click();
  await expect(details(page, "Edge")).toContainText("“wants_int” does not take a message of this type.");
  await expect(details(page, "Edge").getByRole("definition")).toHaveText("str");
  const dropped = spans.find((span) => JSON.stringify(span).includes("dropped type mismatch"));
  await page.goto(devui.link(`/traces/${dropped.traceId}?span=${dropped.spanId}`));
  await expect(graphOf(page).getByRole("button", { pressed: true })).toHaveAccessibleName(
    "source to wants_int, dropped",
  );
  await item(page, /^wants_str, Completed/).click();
  await expect(selectedSpan(page)).toContainText("wants_str");
});

test("the samples that ask a person run to their end through their forms", async ({ page, launch }) => {
  const devui = await launch({ dir: `${REPO}agents` });
  const answer = page.getByRole("button", { name: "Send answer" });
  await page.goto(devui.link("/entities/release_notes"));
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(item(page, /^sign_off, Waiting for an answer/)).toBeVisible();
  const title = page.getByRole("heading", { name: /Your answer is needed/ });
  await expect(answer).toBeInViewport();
  await expect(title).toBeInViewport();
  await page.reload();
  await expect(answer).toBeInViewport();
  await expect(title).toBeInViewport();
  await answer.click();
  await expect(item(page, /^sign_off, Completed, 3×/)).toBeVisible();
  await expect(conversationOf(page)).toContainText("Result from sign_off");
  await expect(page.getByRole("button", { name: "Copy reply" })).toBeInViewport();

  await page.goto(devui.link("/entities/travel_desk"));
  await send(page, "I need a flight to Lisbon");
  await expect(item(page, "front_desk to flights, delivered")).toBeVisible();
  await expect(item(page, /^flights, Waiting for an answer/)).toBeVisible();
  await page.getByRole("button", { name: "End conversation" }).click();
  await expect(item(page, /^flights, Completed, 2×/)).toBeVisible();
});
