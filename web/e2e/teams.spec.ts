import { REPO } from "../../server/testing/devui.ts";
import { conversationOf, expect, send, test } from "./fixtures.ts";

test("in a handoff, the next message answers the agent that asked, and joins the history", async ({ page, launch }) => {
  const devui = await launch({ dir: `${REPO}agents` });
  const chat = conversationOf(page);
  const end = chat.getByRole("button", { name: "End conversation" });
  await page.goto(devui.link("/entities/travel_desk"));
  await send(page, "My suitcase is lost");
  await expect(end).toBeEnabled();
  await expect(chat.getByText("What is your booking reference?")).toBeInViewport();
  await expect(chat).toContainText("Handed off to baggage");

  await page.reload();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "tag.txt", mimeType: "text/plain", buffer: Buffer.from("Blue") });
  await send(page, "It is RM77QD");
  await expect(chat).toContainText("due in Toronto tonight");
  await expect(chat.getByText("It is RM77QD")).toBeVisible();
  await expect(chat.getByText("tag.txt")).toBeVisible();
  await end.click();
  await expect(chat.getByRole("article")).toContainText("waiting for you)");

  const id = new URL(page.url()).searchParams.get("conversation");
  const { data } = await devui.json(`/v1/conversations/${id}/items?order=asc`);
  const roles = data.flatMap(({ role }: { role?: string }) => role ?? []);
  expect(roles).toEqual(["user", "assistant", "user", "assistant"]);
});

test("a reviewed reply is revised from the composer, and approved with a button", async ({ page, launch }) => {
  const team = `
    import { Agent, offlineModel, sequential } from "agent-devui";
    const writer = new Agent({ name: "writer", model: offlineModel(({ text }) => "Draft for " + text) });
    export default sequential({ participants: [writer], review: true });`;
  const devui = await launch({ files: { "news_desk.ts": team } });
  const question = page.getByRole("region", { name: "Your answer is needed" });
  await page.goto(devui.link("/entities/news_desk"));
  await send(page, "tides");
  await expect(question).toContainText("Draft for tides");
  await send(page, "shorter");
  await expect(question).toContainText("Draft for shorter");
  await question.getByRole("button", { name: "Approve" }).click();
  await expect(conversationOf(page).getByRole("article")).toContainText("waiting for you)");
  // A workflow without a name is called after its file.
  await expect(page.getByRole("link", { name: "News Desk" })).toBeVisible();
});

test("a failed run names the member that failed", async ({ page, launch }) => {
  const team = `
    import { Agent, concurrent, offlineModel } from "agent-devui";
    const broken = new Agent({ name: "broken", model: offlineModel(() => { throw new RangeError("no"); }) });
    const slow = new Agent({ name: "slow", model: offlineModel(() => "late", { wordDelayMs: 10_000 }) });
    export default concurrent({ participants: [broken, slow] });`;
  const devui = await launch({ files: { "panel.ts": team } });
  await page.goto(devui.link("/entities/panel"));
  await send(page, "go");
  await expect(conversationOf(page)).toContainText("The run failed in broken: RangeError");
});
