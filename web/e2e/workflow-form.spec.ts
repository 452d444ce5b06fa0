import { conversationOf, expect, test } from "./fixtures.ts";

const run = (page) => page.getByRole("button", { name: "Run", exact: true }).click();

test("a form starts a workflow, whose questions survive a refresh and refuse a wrong answer", async ({
  page,
  launch,
}) => {
  await page.goto((await launch()).link("/entities/order"));
  await run(page);
  const item = page.getByRole("textbox", { name: "Item" });
  await expect(item).toHaveAttribute("aria-invalid", "true");
  await expect(item).toBeFocused();
  await expect(page.getByRole("alert")).toHaveText("Fill in this field.");
  await item.fill("tea");
  await run(page);

  const question = page.getByRole("region", { name: "Your answer is needed" });
  await expect(question).toContainText("Buy tea?");
  await question.getByRole("button", { name: "Yes" }).click();
  await expect(question).toContainText("How much is the tip?");
  await page.reload();
  const tip = question.getByRole("spinbutton", { name: "Tip" });
  await tip.fill("99");
  await tip.press("Enter");
  await expect(tip).toHaveAccessibleDescription(/^Too big/);
  await tip.fill("2.5");
  await tip.press("Enter");

  // The optional address was left blank, so the workflow got none.
  await expect(page.getByRole("region", { name: "Result" })).toContainText("ItemteaTip2.5Is deliveredNo");
  await page.getByRole("link", { name: "Edit input" }).click();
  await expect(item).toHaveValue("tea");
});

test("input can be edited as JSON, and a run with no output says so", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/order"));
  await page.getByRole("textbox", { name: "Item" }).fill("tea");
  await page.getByRole("button", { name: "Edit as JSON" }).click();
  const json = page.getByRole("textbox", { name: "Input as JSON" });
  expect(JSON.parse(await json.inputValue())).toEqual({ item: "tea", quantity: 1, giftWrap: false });
  await json.fill("{oops");
  await run(page);
  await expect(page.getByRole("alert")).toContainText("not valid JSON");
  await json.fill('{"item": "nothing", "giftWrap": true}');
  await run(page);
  await expect(conversationOf(page)).toContainText("The workflow finished with no output");
});

test("a workflow whose input is a union still runs", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/area"));
  await page.getByRole("textbox", { name: "Input as JSON" }).fill('{"width": 2, "height": 3}');
  await run(page);
  await expect(page.getByRole("region", { name: "Result" })).toContainText("The area is 6");
  await page.getByRole("button", { name: "Run again" }).click();
  await expect(page.getByRole("list", { name: "Conversations" }).getByRole("link")).toHaveCount(2);
});

test("a workflow whose input is an intersection still runs", async ({ page, launch }) => {
  const both = `import { executor, WorkflowBuilder } from "agent-devui";
    import { z } from "zod";
    const input = z.object({ width: z.number() }).and(z.record(z.string(), z.number()));
    const start = executor({ id: "a", input, run: ({ width, height }, ctx) => ctx.output("Area " + width * height) });
    export default new WorkflowBuilder({ start }).build();`;
  await page.goto((await launch({ files: { "both.ts": both } })).link("/entities/both"));
  await page.getByRole("textbox", { name: "Input as JSON" }).fill('{"width": 2, "height": 3}');
  await run(page);
  await expect(page.getByRole("region", { name: "Result" })).toContainText("Area 6");
});
