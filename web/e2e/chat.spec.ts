import type { Locator } from "@playwright/test";
import { conversationOf, type Devui, expect, messageBoxOf, play, send, test } from "./fixtures.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

let devui: Devui;
let chat: Locator;
test.beforeEach(async ({ page, launch }) => {
  devui = await launch();
  chat = conversationOf(page);
  await page.goto(devui.link("/entities/puppet"));
});

test("a starter opens a conversation, which has a URL and can be deleted", async ({ page }) => {
  await page.getByRole("button", { name: "Say hello" }).click();
  await expect(chat).toContainText("You said: Say hello");
  await expect(chat).toContainText("12 in · 3 out");
  await send(page, "**again**");
  await expect(chat.getByRole("strong")).toHaveText("again");

  await page.getByRole("button", { name: "New conversation" }).click();
  await expect(chat).toBeHidden();
  await page.getByRole("link", { name: /Completed Say hello/ }).click();
  await page.reload();
  await expect(chat.getByRole("article")).toHaveCount(2);

  const url = page.url();
  await page.getByRole("button", { name: "Delete conversation" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("list", { name: "Conversations" })).toBeHidden();
  await page.goto(url);
  await expect(page.getByText("This conversation no longer exists")).toBeVisible();
});

test("reasoning, text, tool and text show once each, across a refresh mid-stream", async ({ page }) => {
  await play(
    page,
    [{ think: "Pondering" }, { say: "Looking." }, { call: "echo", args: { text: "pong" } }],
    [{ say: "Half" }, { waitFor: "go" }, { say: " and whole." }],
  );
  const turn = chat.getByRole("article");
  await expect(turn.getByText("Half", { exact: true })).toBeVisible();
  const before = await turn.innerText();
  await page.reload();
  await expect(turn).toHaveText(before, { useInnerText: true });

  devui.project.write({ go: "" });
  await expect(turn.locator(".markdown")).toHaveText(["Looking.", "Half and whole."]);
  await expect(turn).toContainText("tokens unknown");
  await turn.getByRole("button", { name: "Reasoning" }).click();
  await expect(turn.getByText("Pondering", { exact: true })).toBeVisible();
  await turn.getByRole("button", { name: /^echo/ }).click();
  await expect(turn.getByText("pong", { exact: true })).toBeVisible();
  await expect(page).toHaveURL(/run=.*call=call_0/);
});

test("switching entity mid-stream carries nothing over, and keeps the draft", async ({ page }) => {
  devui.project.write({ "twin.ts": 'export { agent } from "./puppet.ts";' });
  await play(page, [{ say: "First" }, { waitFor: "go" }, { say: " and last" }]);
  await expect(chat.getByText("First", { exact: true })).toBeVisible();
  await messageBoxOf(page).fill("unsent");

  await page.locator('a[href$="/entities/twin"]').click();
  await expect(page).toHaveURL(/twin$/);
  await expect(messageBoxOf(page)).toHaveValue("");
  devui.project.write({ go: "" });
  await send(page, "hi");
  await expect(chat).toContainText("You said: hi");
  await expect(chat).not.toContainText("First");

  await page.locator('a[href$="/entities/puppet"]').click();
  await page.getByRole("link", { name: /script:/ }).click();
  await expect(chat.getByText("First and last", { exact: true })).toBeVisible();
  await expect(messageBoxOf(page)).toHaveValue("unsent");
  await page.reload();
  await expect(messageBoxOf(page)).toHaveValue("unsent");
});

test("a turn shows how long its run took, also after a refresh", async ({ page }) => {
  await play(page, [{ sleepMs: 1000 }, { say: "Done" }]);
  await expect(chat.getByRole("img", { name: "Completed" })).toBeVisible();
  const id = new URL(page.url()).searchParams.get("conversation");
  const [{ run }] = (await devui.json(`/chat/conversations/${id}/runs`)).items;
  await page.reload();
  const shown = await chat.getByText(/^[\d.]+ s ·/).innerText();
  expect(Number.parseFloat(shown)).toBeCloseTo((run.haltedAt - run.startedAt) / 1000, 0);
});

test("a tool waits for approval, across a refresh", async ({ page }) => {
  const refund = [{ call: "refund", args: { orderId: 7 } }];
  await play(page, refund, refund, [{ say: "Refunded" }]);
  const question = page.getByRole("region", { name: "Approve refund?" });
  await question.getByRole("button", { name: "Reject" }).click();
  await expect(chat).toContainText("Rejected: refund");
  await page.reload();
  await expect(question).toContainText("Order id7");
  await question.getByRole("button", { name: "Approve" }).click();
  await expect(chat.getByText("Refunded", { exact: true })).toBeVisible();
  await expect(question).toBeHidden();
  await expect(chat).toContainText(/s \([\d.]+ m?s waiting for you\)/);
});

test("a failed tool marks its run, and a failed model keeps its text and gives the cause", async ({ page }) => {
  await play(page, [{ call: "explode", args: {} }], [{ say: "Never mind" }]);
  await expect(chat).toContainText("The fuse was short");
  await expect(page.getByRole("navigation").getByRole("img", { name: "Completed after an error" })).toBeVisible();

  await play(page, [{ say: "So far" }, { fail: "The line dropped" }]);
  await expect(chat.getByRole("alert")).toContainText("The line dropped");
  await expect(chat.getByText("So far", { exact: true })).toBeVisible();

  await chat.getByText("Never mind", { exact: true }).click();
  await expect(chat.getByRole("article").first()).toHaveAttribute("aria-current", "true");
});

test("100,000 deltas arrive whole, the view follows them, and Stop works", async ({ page }) => {
  await play(page, [{ say: "word ", times: 100_000 }, { say: "\n\nThe end" }, { waitFor: "never" }]);
  await expect(chat.getByText("The end", { exact: true })).toBeInViewport({ timeout: 45_000 });
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(chat).toContainText("Stopped");
  expect((await chat.locator(".markdown").textContent()).match(/word/g)).toHaveLength(100_000);
});

test("a reader who scrolls up is left there", async ({ page }) => {
  await play(page, [{ say: "A line.\n\n", times: 100 }, { say: "Middle\n\n" }, { waitFor: "go" }, { say: "Last" }]);
  await expect(chat.getByText("Middle", { exact: true })).toBeInViewport();
  await chat.getByText("Middle", { exact: true }).hover();
  await page.mouse.wheel(0, -1500);
  const toEnd = page.getByRole("button", { name: "Scroll to the end" });
  await expect(toEnd).toBeVisible();
  devui.project.write({ go: "" });
  const last = chat.getByText("Last", { exact: true });
  await expect(last).toBeAttached();
  await expect(last).not.toBeInViewport();
  await toEnd.click();
  await expect(last).toBeInViewport();
});

test("a 10 MB tool result opens, and says how much is not shown", async ({ page }) => {
  await play(page, [{ call: "echo", args: { text: "0123456789", times: 1_000_000 } }], [{ say: "Read it" }]);
  await expect(chat.getByText("Read it", { exact: true })).toBeVisible();
  await chat.getByRole("button", { name: /^echo/ }).click();
  await expect(chat).toContainText("9,990,000 more characters");
  await chat.getByRole("button", { name: "Show all" }).click();
  await expect
    .poll(() =>
      chat
        .locator("pre")
        .last()
        .evaluate((pre) => pre.textContent.length),
    )
    .toBe(10_000_000);
});

test("files are attached by button, paste and drop", async ({ page }) => {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Attach files" }).click();
  await (await chooser).setFiles({ name: "dot.png", mimeType: "image/png", buffer: Buffer.from(PIXEL, "base64") });
  await messageBoxOf(page).evaluate((box) => {
    const holding = (name) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["a,b"], name, { type: "text/csv" }));
      return transfer;
    };
    box.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: holding("pasted.csv") }));
    box.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer: holding("dropped.csv") }));
  });
  await page.getByRole("button", { name: "Remove pasted.csv" }).click();
  await send(page, "Look");
  await expect(chat).toContainText(/You said: Look \(image\/png\).*a,b/s);
  await expect(chat.getByRole("img", { name: "dot.png" })).toHaveJSProperty("naturalWidth", 1);
  await expect(chat.getByRole("link", { name: /dropped.csv/ })).toBeVisible();
});

test("HTML, script links and remote images in a reply or a result are inert", async ({ page }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const bait = `${devui.url}/bait.png`;
  const text = `<b id="raw">bold</b> <img src="${bait}"> [press](javascript:alert(1)) ![chart](${bait})`;
  await play(page, [{ call: "echo", args: { text } }], [{ say: text }]);

  await expect(chat.getByRole("link", { name: "chart" })).toHaveAttribute("href", bait);
  await chat.getByRole("button", { name: /^echo/ }).click();
  await expect(chat.getByText(text, { exact: true })).toBeVisible();
  await expect(chat.locator(".markdown")).toContainText('<b id="raw">bold</b>');
  await expect(chat.getByRole("link")).toHaveCount(1);
  await expect(page.locator("#raw")).toHaveCount(0);
  expect(requested).not.toContain(bait);
});

test("Enter sends nothing during IME composition, nor with Shift", async ({ page }) => {
  const box = messageBoxOf(page);
  await box.focus();
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await cdp.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await cdp.send("Input.insertText", { text: "日本" });
  await box.press("Shift+Enter");
  await box.pressSequentially("go");
  await expect(box).toHaveValue("日本\ngo");
  await box.press("Enter");
  await expect(chat.getByRole("article")).toHaveText(/You said: 日本\s+go/);
});

test("older runs and conversations are a click away, and a link finds an old run", async ({ page }) => {
  const { run: first } = await devui.run("puppet", "oldest");
  for (let i = 0; i < 21; i++) await devui.run("puppet", `turn ${i}`, first.conversationId);
  for (let i = 0; i < 12; i++) await devui.run("puppet", `other ${i}`);

  await page.getByRole("button", { name: "Show older" }).click();
  await page.getByRole("link", { name: /oldest/ }).click();
  await expect(chat.getByRole("article")).toHaveCount(20);
  await page.getByRole("button", { name: "Show earlier messages" }).click();
  await expect(chat.getByRole("article")).toHaveCount(22);

  await page.goto(`${page.url()}&run=${first.id}`);
  await expect(chat.getByRole("article", { name: "oldest" })).toBeInViewport();
  await expect(chat.getByRole("article")).toHaveCount(21);
  await page.getByRole("button", { name: "Show the messages in between" }).click();
  await expect(chat.getByRole("article")).toHaveCount(22);
  await expect(chat.getByRole("article", { name: "oldest" })).toBeInViewport();
});
