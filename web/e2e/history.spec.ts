import AxeBuilder from "@axe-core/playwright";
import { REPO } from "../../server/testing/devui.ts";
import { capture, jsonSpan, postOtlp, RECEIVER_ARGS, traceRequest } from "../../server/testing/otlp.ts";
import { agentFile } from "../../server/testing/project.ts";
import { expect, test } from "./fixtures.ts";

const SAMPLES = { dir: `${REPO}agents`, args: ["--tracing", ...RECEIVER_ARGS] };

const rowsOf = (page, name = "Traces") => page.getByRole("list", { name, exact: true }).getByRole("listitem");
const send = async (devui, signal, body) => postOtlp((await devui.json("/api/telemetry")).receiver.http, signal, body);

async function receive(devui, name) {
  for (const signal of ["traces", "logs", "metrics"]) await send(devui, signal, capture(`${name}.${signal}.pb`));
}

async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await page.waitForFunction(() => !document.getAnimations().some((one) => one instanceof CSSTransition));
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  }
}

test("a run is found, pinned and deleted", async ({ page, launch }) => {
  const devui = await launch(SAMPLES);
  await page.goto(devui.link("/traces"));
  await expect(page.getByRole("heading", { name: "No traces yet" })).toBeVisible();
  await devui.run("weather", "Weather in Tokyo? 東京の天気 🎉 <b>now</b>");
  await devui.run("support", "Where is A-9999?");
  await receive(devui, "workflow-executor-error");
  const rows = rowsOf(page);
  await expect(rows).toHaveCount(3);

  await page.getByRole("button", { name: "Has errors" }).click();
  await expect(rows).toHaveCount(2);
  await page.getByRole("combobox", { name: "Status" }).selectOption("Completed");
  await expect(rows).toHaveText([/A-9999/]);
  await page.getByRole("searchbox").fill("天気");
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("");

  await page.getByRole("searchbox").fill("天気 🎉");
  await expect(rows).toHaveText([/<b>now<\/b>/]);
  await expect(rows.getByRole("mark")).toHaveText("天気");
  await rows.getByRole("button", { name: "Pin" }).click();
  await expect(rows.getByRole("button", { name: "Pin" })).toHaveAttribute("aria-pressed", "true");
  await expectAccessible(page);
  await rows.getByRole("link").click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("offline-rules");
  await expect(page.getByRole("button", { name: "Pin" })).toHaveAttribute("aria-pressed", "true");

  await page.goto(devui.link("/traces?pinned=1"));
  await rows.getByRole("button", { name: "Delete trace" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("heading", { name: "No trace matches" })).toBeVisible();
});

test("the list scrolls on through more traces than it renders", async ({ page, launch }) => {
  const devui = await launch({ args: RECEIVER_ARGS });
  await send(devui, "traces", traceRequest(Array.from({ length: 130 }, (_, at) => jsonSpan(at + 1, at + 1))));
  await page.goto(devui.link("/traces"));
  await rowsOf(page).first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 5000);
    await expect(rowsOf(page).getByRole("link", { name: "span 1", exact: true })).toBeVisible({ timeout: 300 });
  }).toPass();
  expect(await rowsOf(page).count()).toBeLessThan(40);
});

test("two runs are compared: prompts, results and code", async ({ page, launch }) => {
  const devui = await launch({ files: { "tester.ts": agentFile("() => 'sunny and warm'") } });
  const { run } = await devui.run("tester", "Weather in Paris? tools=1");
  devui.project.write({ "tester.ts": agentFile("() => 'rainy and warm'") });
  await expect.poll(async () => (await devui.json("/chat/entities/tester")).codeVersion).not.toBe(run.codeVersion);
  const { run: later } = await devui.run("tester", "Weather in Paris? tools=1");

  await page.goto(devui.link("/traces"));
  for (const index of [0, 1]) await rowsOf(page).nth(index).getByRole("checkbox").check();
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page).toHaveURL(`${devui.url}/compare?a=${run.traceId}&b=${later.traceId}`);
  await expect(page.getByRole("definition").filter({ hasText: "changed" })).toBeVisible();

  // It opens on the first step that differs.
  await expect(page.getByRole("option", { selected: true })).toContainText(/get_weather.*Result/);
  const differences = page.getByRole("region", { name: "Differences" });
  await expect(differences.getByRole("deletion")).toHaveText("sunny and warm");
  await expect(differences.getByRole("insertion")).toHaveText("rainy and warm");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Only differences" }).click();
  await expect(page.getByRole("option", { name: /chat/ })).toHaveText([/Prompt/]);

  await differences.getByRole("link", { name: "Open in B" }).click();
  await page.getByRole("button", { name: "Compare with another trace" }).click();
  await rowsOf(page).getByRole("link").click();
  await expect(page).toHaveURL(`${devui.url}/compare?a=${run.traceId}&b=${later.traceId}`);

  await page.goto(devui.link(`/compare?a=gone&b=${later.traceId}`));
  await expect(page.getByRole("region", { name: "Trace A" })).toContainText("There is no trace gone");
});

test("metrics lead from a point to its span, and received ones stand apart", async ({ page, launch }) => {
  const devui = await launch(SAMPLES);
  await devui.run("ticket_triage", { value: {} });
  await receive(devui, "agent-tool");
  await page.goto(devui.link("/metrics"));
  const chart = (name) => page.getByRole("region", { name, exact: true });
  const countIn = (name, group) => chart(name).getByRole("row", { name: group }).getByRole("cell").first();
  await expect(countIn("Model call duration", "scripted")).toHaveText("2");
  await expect(countIn("gen_ai.client.operation.duration", "scripted")).toHaveText("2");
  await expect(countIn("Workflow run duration", "Ticket Triage")).toHaveText("1");
  await expect(countIn("Executor duration", "intake")).toHaveText("1");
  await expect(chart("Deliveries").getByRole("row", { name: "delivered" })).toBeVisible();
  await expectAccessible(page);

  await chart("gen_ai.client.operation.duration").getByRole("img").click();
  await expect(rowsOf(page)).toHaveText([/weather_agent/]);
  await page.keyboard.press("Escape");

  await page.getByRole("combobox", { name: "Lines" }).selectOption("By entity or service");
  await expect(countIn("Model call duration", "ticket_triage")).toHaveText("1");
  await chart("Tool call duration").getByRole("img").click();
  await rowsOf(page).getByRole("link").click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("get_weather");
});

test("logs are filtered, searched and lead to their span", async ({ page, launch }) => {
  const devui = await launch(SAMPLES);
  await receive(devui, "agent-tool");
  await page.goto(devui.link("/logs"));
  await devui.run("support", "Where is A-9999?");
  const lines = rowsOf(page, "Log records");
  await page.getByRole("searchbox").fill('"looking up"');
  await expect(lines.first()).toContainText("Looking up A-9999");
  await lines.first().getByRole("button").click();
  await expect(page.getByRole("region", { name: "Log record" })).toContainText("service.name");
  await expectAccessible(page);

  await page.getByRole("button", { name: "All logs of this trace" }).click();
  await page.getByRole("combobox", { name: "Severity" }).selectOption("Errors");
  await expect(lines.filter({ hasNot: page.getByText("error", { exact: true }) })).toHaveCount(0);
  await lines.filter({ hasText: "There is no order" }).first().getByRole("link", { name: "Span" }).click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("lookup_order");
});

test("the palette opens pages, entities and traces from the keyboard", async ({ page, launch }) => {
  const devui = await launch(SAMPLES);
  const { run } = await devui.run("weather", "Weather in Reykjavik?");
  await page.goto(devui.link("/logs"));
  await expect(page.getByRole("heading", { name: "Logs" })).toBeVisible();
  async function type(text, selected) {
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox", { name: "Command palette" }).fill(text);
    await expect(page.getByRole("dialog").getByRole("option", { selected: true })).toContainText(selected);
  }

  await type("reykjav", "Weather in Reykjavik?");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`/traces/${run.traceId}`));
  await type("ticket_tri", "Ticket");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/entities\/ticket_triage/);
  await type("nowhere", "Search all traces");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/logs\?q=nowhere/);
});
