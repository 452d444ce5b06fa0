import { existsSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { DEBUG_ENTITIES, plainAgent } from "../../server/testing/debug-entities.ts";
import { conversationOf, expect, send, test } from "./fixtures.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const conversations = (page: Page) => page.getByRole("list", { name: "Conversations" }).getByRole("listitem");

async function ask(page: Page, text: string, reply: string): Promise<void> {
  await send(page, text);
  await expect(conversationOf(page).getByRole("article").last()).toContainText(reply);
  await expect(button(page, "Replay")).toBeEnabled();
}

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
}

test("a run is replayed without a model, and stops at a difference until told how to go on", async ({
  page,
  launch,
}) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  await page.goto(devui.link("/entities/plain"));
  await ask(page, "tools=1 tokens=2", "w0 w1");
  await button(page, "Replay").click();
  await expect(conversationOf(page)).toContainText("Replay · 2 calls from the recording");
  await expect(page.getByRole("treeitem").getByRole("img", { name: "Replayed" })).toHaveCount(2);
  await expect(page.getByRole("link", { name: "Compare" })).toHaveAttribute("href", /compare\?a=\w{32}&b=\w{32}/);
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByText("leave out, on both sides, 2 calls")).toBeVisible();
  await expect(page.getByLabel("Totals")).not.toContainText(/−|tokens/);
  await page.goBack();

  devui.project.write({ "plain.ts": plainAgent({ instructions: "Report the news." }) });
  await button(page, "Replay").click();
  const card = page.getByRole("region", { name: "The replay stopped at a difference" });
  await expect(card.getByRole("insertion")).toContainText("news");
  await page.getByRole("treeitem", { name: /Differs from the recording/ }).click();
  await expect(page.getByRole("region", { name: "Differs from the recording" }).getByRole("deletion")).toContainText(
    "weather",
  );
  await expectAccessible(page);

  await button(page, "Keep the recorded replies").click();
  await expect(conversationOf(page)).toContainText("1 call differed, and the recorded replies were kept");
  await expect(conversationOf(page)).toContainText("w0 w1");
  expect(devui.model.stats.requests).toBe(2);
});

test("each save replays the run, in the place of the last such replay", async ({ page, launch }) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  await page.goto(devui.link("/entities/plain"));
  await ask(page, "tools=1 tokens=2", "w0 w1");
  await button(page, "Replay options").click();
  await page.getByRole("menuitemcheckbox", { name: "Replay on every save" }).click();
  await expect(button(page, "Stop replaying on save")).toBeVisible();
  for (const word of ["first", "second"]) {
    devui.project.write({ "plain.ts": plainAgent({ instructions: `Report the ${word}.` }) });
    await expect(conversationOf(page).getByRole("insertion")).toContainText(word);
  }
  await expect(conversations(page)).toHaveCount(2);
});

test("a fork edits a call, and regenerating or resending keeps the turns before and the original", async ({
  page,
  launch,
}) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  await page.goto(devui.link("/entities/plain"));
  await ask(page, "first tokens=1", "w0");
  await ask(page, "tools=1 tokens=2", "w0 w1");
  await page.getByRole("treeitem", { name: /get_weather/ }).click();
  await button(page, "Fork").click();
  await field(page, "Arguments").fill("{ city");
  await button(page, "Fork and run").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Arguments must be JSON");
  await expectAccessible(page);
  await field(page, "Arguments").fill('{ "city": "Oslo" }');
  await button(page, "Fork and run").click();
  const turns = conversationOf(page).getByRole("article");
  await expect(turns).toHaveText([/first tokens=1/, /Fork.*Oslo.*w0 w1/]);

  await conversationOf(page).getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("main")).toContainText(/Lisbon.*Oslo/s);
  await page.goBack();
  await page.getByRole("link", { name: "Original" }).click();
  await expect(turns).toHaveText([/first tokens=1/, /Lisbon/]);
  await turns.last().getByRole("button", { name: "Edit and resend" }).click();
  await field(page, "Your message").fill("tokens=4");
  await button(page, "Resend").click();
  await expect(turns).toHaveText([/first tokens=1/, /Sent again.*tokens=4.*w3/]);
  await turns.first().getByRole("button", { name: "Regenerate" }).click();
  await expect(turns).toHaveText([/Sent again.*first tokens=1.*w0/]);
  await expect(conversations(page)).toHaveCount(4);
});

test("a breakpoint holds a call across a refresh, and steps with an edit", async ({ page, launch }) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  await page.goto(devui.link("/entities/plain"));
  await button(page, "Breakpoints").click();
  const box = page.getByRole("checkbox", { name: "Before get_weather" });
  await box.click();
  await expect(box).toBeChecked();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await send(page, "tools=1 tokens=2");
  await expect(page.getByRole("region", { name: "Stopped before get_weather" })).toBeVisible();

  await page.reload();
  await expect(button(page, "Breakpoints")).toContainText("1");
  await field(page, "Arguments").fill('{ "city": 7 }');
  await button(page, "Step").click();
  await expect(conversationOf(page).getByRole("alert")).toContainText("city");
  await expect(field(page, "Arguments")).toHaveValue('{ "city": 7 }');
  await field(page, "Arguments").fill('{ "city": "Oslo" }');
  await button(page, "Step").click();
  await expect(field(page, "Result")).toHaveValue(/Oslo/);
  await expectAccessible(page);
  await field(page, "Result").fill("hail");
  await button(page, "Continue").click();
  await expect(conversationOf(page)).toContainText("w0 w1");
  expect(devui.model.stats.lastBody?.messages.at(-1)?.content).toBe("hail");
});

test("what waits at a breakpoint says so, and nothing of it spins", async ({ page, launch }) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  const breakpoints = [{ when: "before", kind: "tool", name: "get_weather" }];
  await devui.fetch("/api/entities/branching/breakpoints", { method: "PUT", json: { breakpoints } });
  const run = await devui.begin("branching", { value: "tools=1" });
  await page.goto(devui.link(`/entities/branching?conversation=${run.conversationId}`));
  const steps = page.getByRole("region", { name: "Progress" });
  const held = { name: "At a breakpoint" };
  await expect(steps.getByRole("img", held)).toHaveCount(2);
  await expect(steps.getByRole("button", { name: /get_weather.*At a breakpoint/ })).toHaveCount(2);
  await expect(page.getByRole("img", { name: "Running" })).toHaveCount(0);
  await expect(page.getByRole("complementary").getByText(held.name)).toBeVisible();
  await expect(button(page, "Continue")).toHaveCount(2);

  await button(page, "Continue").first().click();
  await expect(steps.getByRole("img", held)).toHaveCount(1);
  await button(page, "Continue").click();
  await expect(page.getByRole("img", held)).toHaveCount(0);
});

test("a run is saved as a test, after a warning", async ({ page, launch }) => {
  const devui = await launch({ files: DEBUG_ENTITIES });
  await page.goto(devui.link("/entities/plain"));
  await ask(page, "Sunny tokens=2", "w0 w1");
  await button(page, "Save as test").click();
  await expect(page.getByRole("dialog")).toContainText("holds this run's prompts");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog", { name: "Saved as a test" })).toBeVisible();
  expect(existsSync(join(devui.project.dir, "plain.sunny-tokens-2.recording.json"))).toBe(true);
});

test("a function that runs none of our agents can be regenerated, but not replayed", async ({ page, launch }) => {
  const devui = await launch({ files: { "echo.ts": "export default (text) => text.toUpperCase();" } });
  await page.goto(devui.link("/entities/echo"));
  await send(page, "hello");
  await expect(button(page, "Regenerate")).toBeAttached();
  await expect(page.getByRole("treeitem")).toHaveCount(1);
  await expect(page.getByRole("button", { name: /^(Replay|Save as test)/ })).toHaveCount(0);
});

test("a visitor gets none of it", async ({ page, launch }) => {
  const devui = await launch({ files: DEBUG_ENTITIES, args: ["--mode", "user", "--tracing"] });
  await page.goto(devui.link("/entities/plain"));
  await send(page, "tokens=2");
  await expect(button(page, "Copy reply")).toBeAttached();
  await expect(page.getByRole("button", { name: /Breakpoints|Replay|Regenerate/ })).toHaveCount(0);
});
