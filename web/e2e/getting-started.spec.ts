import { existsSync } from "node:fs";
import { join } from "node:path";
import { conversationOf, expect, send, test } from "./fixtures.ts";

test("a sample from the gallery lands in the folder and runs", async ({ page, launch }) => {
  const devui = await launch({ files: {} });
  await page.goto(devui.link());
  await page.getByRole("button", { name: /^Weather/ }).click();
  await send(page, "What's the weather in Lisbon?");
  await expect(conversationOf(page)).toContainText("°C");
  expect(existsSync(join(devui.project.dir, "weather/agent.ts"))).toBe(true);

  await page.getByRole("link", { name: "Playground" }).click();
  await expect(page.getByText("Set OPENAI_API_KEY")).toBeVisible();
});

test("the playground talks to a bare model, and shows its trace", async ({ page, launch }) => {
  const devui = await launch({ files: {}, env: { OPENAI_API_KEY: "sk-test" } });
  await page.goto(devui.link("/playground"));
  await page.getByRole("textbox", { name: "Model" }).fill("tiny");
  await page.getByRole("spinbutton", { name: "Temperature" }).fill("0.2");
  await page.getByRole("textbox", { name: "Instructions" }).fill("Be brief.");
  await send(page, "tokens=3");
  await expect(conversationOf(page)).toContainText("w0 w1 w2");
  await expect(page.getByRole("treeitem")).toHaveCount(2);
  expect(devui.model.stats.lastBody).toMatchObject({
    model: "tiny",
    temperature: 0.2,
    messages: [{ content: "Be brief." }, {}],
  });

  await page.getByRole("button", { name: "New conversation" }).click();
  await page.getByRole("link", { name: /tokens=3/ }).click();
  await expect(conversationOf(page)).toContainText("w0 w1 w2");
});
