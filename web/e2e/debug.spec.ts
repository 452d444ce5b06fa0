import AxeBuilder from "@axe-core/playwright";
import { REPO } from "../../server/testing/devui.ts";
import { largeTrace, storeSpans } from "../../server/testing/large-trace.ts";
import { agentFile } from "../../server/testing/project.ts";
import { RELAY_WORKFLOW } from "../../server/testing/relay-workflow.ts";
import { expect, play, send, test } from "./fixtures.ts";

const rowsOf = (page) => page.getByRole("treeitem");
const selectedOf = (page) => page.getByRole("treeitem", { selected: true });
const inspectorOf = (page) => page.getByRole("region", { name: "Inspector" });
const sectionOf = (page, name) => inspectorOf(page).getByRole("region", { name, exact: true });
const tabOf = (page, name) => page.getByRole("tablist", { name: "Views of the run" }).getByRole("tab", { name });

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join("\n")}`)).toEqual([]);
}

test("spans show from their start, and a click shows prompt, response, arguments and result", async ({
  page,
  launch,
}) => {
  const devui = await launch();
  await page.goto(devui.link("/entities/puppet"));
  await play(page, [{ waitFor: "go" }, { call: "echo", args: { text: "<b>ab</b>", times: 2 } }], [{ say: "All done" }]);
  await expect(rowsOf(page)).toHaveText([/invoke_agent Puppet/, /chat puppet/]);
  await rowsOf(page).last().click();
  await expect(selectedOf(page)).toHaveAttribute("aria-busy", "true");
  await expect(sectionOf(page, "Prompt")).toContainText("Do as you are told.");

  devui.project.write({ go: "" });
  await expect(sectionOf(page, "Response")).toContainText("echo");
  await expect(rowsOf(page)).toHaveText([/invoke_agent/, /chat/, /execute_tool echo/, /chat/]);
  await page.keyboard.press("ArrowDown");
  await expect(sectionOf(page, "Arguments")).toContainText('"times": 2');
  await expect(sectionOf(page, "Result")).toContainText("<b>ab</b><b>ab</b>");
  await page.keyboard.press("ArrowDown");
  await expect(sectionOf(page, "Response")).toContainText("All done");
  await expect(sectionOf(page, "Prompt breakdown")).toContainText(
    /Instructions.*Tool definitions.*History.*Tool results/,
  );
  await expect(inspectorOf(page)).toContainText(/Tokens\s*unknown/);

  await page.reload();
  await expect(sectionOf(page, "Response")).toContainText("All done");
  await page.getByRole("tab", { name: "Attributes" }).click();
  await expect(inspectorOf(page)).toContainText("gen_ai.operation.name chat");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`a recovered error, its source line and a wait are one look away, accessibly in ${colorScheme}`, async ({
    page,
    launch,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.goto((await launch({ dir: `${REPO}agents` })).link("/entities/support"));
    await send(page, "Refund A-1003");
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await expect(sectionOf(page, "First cause")).toContainText("The run recovered");
    await expect(rowsOf(page).first().getByRole("img", { name: "1 error inside" })).toBeVisible();
    await expect(sectionOf(page, "Where the time went")).toContainText(/Model.*Tools.*Waiting for a human/);
    await expectAccessible(page);

    await page.getByRole("tree").press("e");
    await expect(selectedOf(page)).toContainText("lookup_order");
    const error = sectionOf(page, "Error");
    await expect(error).toContainText("throw new OrderServiceError(");
    await expect(error).toContainText("Caused by Error: Timed out after 600 ms");
    await expect(error.getByRole("link")).toHaveAttribute("href", /^vscode:\/\/file\/.*\/support\/orders\.ts:\d+:\d+$/);
    await expect(sectionOf(page, "Console")).toContainText("Looking up A-1003");
    await error.getByRole("button", { name: "Stack" }).click();
    await expectAccessible(page);

    for (const name of ["Tool calls", "Events"]) {
      await tabOf(page, name).click();
      await page.getByRole("option").nth(1).click();
      await expectAccessible(page);
    }
  });
}

test("the first token and a wait for approval show while they are current", async ({ page, launch }) => {
  const devui = await launch();
  await page.goto(devui.link("/entities/puppet"));
  await play(
    page,
    [{ say: "Let me see" }, { waitFor: "go" }, { call: "refund", args: { orderId: 7 } }],
    [{ say: "Ok" }],
  );
  await rowsOf(page).nth(1).click();
  await expect(inspectorOf(page)).toContainText("First token");
  await expect(selectedOf(page)).toHaveAttribute("aria-busy", "true");

  devui.project.write({ go: "" });
  await page.keyboard.press("Escape");
  await expect(sectionOf(page, "Where the time went")).toContainText("Waiting for a human");
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect(rowsOf(page)).toHaveCount(5);
  await expect(sectionOf(page, "Where the time went")).toContainText("Waiting for a human");
});

test("a link between two traces leads both ways", async ({ page, launch }) => {
  const devui = await launch();
  const [[cause], [effect]] = [largeTrace(1), largeTrace(1)];
  const links = [{ traceId: cause.traceId, spanId: cause.spanId }];
  await storeSpans(devui, [cause, { ...effect, name: "consume", spanId: "00000000000000ff", links }]);
  await page.goto(devui.link(`/traces/${cause.traceId}`));
  await rowsOf(page).click();
  await sectionOf(page, "Leads to").getByRole("link", { name: "consume" }).click();
  await expect(selectedOf(page)).toContainText("consume");
  await sectionOf(page, "Follows from").getByRole("link").click();
  await expect(selectedOf(page)).toContainText("review batch");
});

test("a call that never got a span is a finding, and is listed with the others", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  const echo = [{ call: "echo", args: { text: "again" } }];
  await play(page, echo, echo, [{ call: "teleport", args: { to: "Mars" } }], [{ say: "x", times: 3 }]);
  const findings = sectionOf(page, "What looks wrong").getByRole("button");
  await expect(findings).toHaveText([
    /A call to teleport never ran/,
    "echo was called 2 times with the same arguments",
  ]);
  await findings.first().click();
  await expect(sectionOf(page, "Arguments")).toContainText("Mars");

  await tabOf(page, "Tool calls").click();
  await expect(page.getByRole("option")).toHaveText([/echo/, /echo/, /teleport/]);
  await tabOf(page, "Events").click();
  await expect(page.getByRole("option").last()).toContainText("run_halted");
  await page.getByRole("listbox", { name: "Events" }).press("End");
  await expect(page.getByText('"status": "completed"')).toBeVisible();
});

test("tracing can be switched on from the panel", async ({ page, launch }) => {
  await page.goto((await launch({ args: [] })).link("/entities/puppet"));
  await send(page, "one");
  await expect(page.getByText("You said: one")).toBeVisible();
  await page.getByRole("button", { name: "Switch tracing on" }).click();
  await expect(page.getByText("This run has no trace")).toBeVisible();
  await send(page, "two");
  await expect(rowsOf(page)).toHaveCount(2);
});

test("an unknown cost stays unknown until a price is set", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  await send(page, "one");
  await expect(page.getByText("You said: one")).toBeVisible();
  await send(page, "two");
  const tokens = sectionOf(page, "Where the tokens went");
  await expect(tokens).toContainText("Whole conversation, 2 runs unknown");
  await tokens.getByRole("button", { name: "Set a price" }).click();
  await page.getByRole("spinbutton", { name: "Input", exact: true }).fill("10000");
  await page.getByRole("spinbutton", { name: "Output" }).fill("100000");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(tokens.getByRole("button", { name: "$0.42" })).toBeVisible();
  await expect(tokens).toContainText("Whole conversation, 2 runs $0.84");
});

test("routing folds away, links lead both ways, and an unfilled fan-in is found", async ({ page, launch }) => {
  const devui = await launch({ files: { "relay.ts": RELAY_WORKFLOW } });
  const open = async (both) =>
    page.goto(devui.link(`/traces/${(await devui.run("relay", { value: { both } })).run.traceId}`));
  await open(true);
  await expect(rowsOf(page)).toHaveText([/workflow.session/, /workflow.run/, /split/, /quick/, /slow/, /join/]);
  await expect(page.getByText(/\d+ routing spans folded away/)).toBeVisible();
  await page.getByRole("button", { name: "Critical path" }).click();
  await expect(sectionOf(page, "Critical path")).toContainText(/whole superstep.*slow/);
  await rowsOf(page).last().click();
  await expect(sectionOf(page, "Follows from").getByRole("button")).toHaveText([/quick/, /slow/]);
  await page.keyboard.press("[");
  await expect(selectedOf(page)).toContainText("slow");
  await page.keyboard.press("]");
  await expect(selectedOf(page)).toContainText("join");
  await page.keyboard.press("ArrowLeft");
  await expect(selectedOf(page)).toContainText("workflow.run");
  await page.keyboard.press("ArrowLeft");
  await expect(rowsOf(page)).toHaveCount(2);

  await open(false);
  await page.getByRole("button", { name: "A fan-in never filled: nothing came from slow" }).click();
  await expect(selectedOf(page)).toContainText("FanInEdgeGroup");
});

test("all 3,000 spans of a received trace can be reached, searched and zoomed", async ({ page, launch }) => {
  const devui = await launch();
  const spans = largeTrace(3000);
  await storeSpans(devui, spans);
  await page.goto(devui.link(`/traces/${spans[0].traceId}`));
  await expect(page.getByText("3,000 spans")).toBeVisible();
  await expect(sectionOf(page, "Where the tokens went")).toContainText(/gpt-4o1,499.*\$\d/);
  await expect(sectionOf(page, "First cause")).toContainText("read_file in reviewer-400");
  expect(await rowsOf(page).count()).toBeLessThan(100);
  await page.getByRole("tree").press("End");
  await expect(selectedOf(page)).toBeInViewport();
  await expect(sectionOf(page, "Arguments")).toContainText("src/file-749.ts");

  await page.keyboard.press("f");
  const resetZoom = page.getByRole("button", { name: "Reset zoom" });
  await resetZoom.click();
  const axis = await page.getByTitle("Drag to zoom to a range").boundingBox();
  await page.mouse.move(axis.x + 40, axis.y + 10);
  await page.mouse.down();
  await page.mouse.move(axis.x + 120, axis.y + 10, { steps: 3 });
  await page.mouse.up();
  await resetZoom.click();
  await page.mouse.move(axis.x + 40, axis.y + 100);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await resetZoom.click();
  await page.keyboard.press("e");
  await expect(selectedOf(page)).toBeInViewport();
  await expect(sectionOf(page, "Error")).toContainText("No such file");

  await page.keyboard.press("/");
  await page.keyboard.type("REVIEWER-512");
  await expect(page.getByText("1 span matches")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(rowsOf(page)).toHaveText([/review batch/, /reviewer-512/]);
  await expectAccessible(page);
});

test("the newest rows stay in view while a run adds many", async ({ page, launch }) => {
  const devui = await launch({ files: { "busy.ts": agentFile("() => 1") } });
  await page.goto(devui.link("/entities/busy"));
  await send(page, "tools=3 parallel=60 delay=500");
  await expect(page.getByText("185 spans")).toBeVisible();
  await expect(rowsOf(page).last()).toContainText("chat");
  await expect(rowsOf(page).last()).toBeInViewport();
});

test("the inspector gets its share of the room when it moves below the rows", async ({ page, launch }) => {
  const devui = await launch();
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(devui.link(`/traces/${(await devui.run("puppet", "hello")).run.traceId}`));
  await expect(sectionOf(page, "Slowest spans")).toBeVisible();
  await page.setViewportSize({ width: 1024, height: 900 });
  await expect.poll(async () => (await inspectorOf(page).boundingBox()).width).toBeGreaterThan(700);
  await expect.poll(async () => (await inspectorOf(page).boundingBox()).height).toBeGreaterThan(400);
});

test("a trace that does not exist says so", async ({ page, launch }) => {
  await page.goto((await launch()).link("/traces/abc"));
  await expect(page.getByText("There is no trace abc.")).toBeVisible();
});
