import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { conversationOf, expect, messageBoxOf, play, send, test } from "./fixtures.ts";

const AGENT = `import { Agent, offlineModel } from "agent-devui";
export const agent = new Agent({ name: "Newcomer", model: offlineModel(() => "Hello") });`;

test("without a token the page asks for one, and the printed link signs in", async ({ page, launch, browser }) => {
  const devui = await launch();
  await page.goto(`${devui.url}/entities/puppet`);
  const field = page.getByLabel("Access token");
  await field.fill("wrong");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("not accepted");
  await field.fill(devui.token);
  await field.press("Enter");
  await send(page, "hi");
  await expect(conversationOf(page)).toContainText("You said: hi");

  const other = await browser.newPage();
  await other.goto(devui.link("/entities/puppet"));
  await expect(messageBoxOf(other)).toBeVisible();
  await expect(other).toHaveURL(`${devui.url}/entities/puppet`);
  await other.close();
});

test("an empty folder explains itself, and a broken entity shows where it broke", async ({ page, launch }) => {
  const devui = await launch({ files: {} });
  await page.goto(devui.link("/"));
  await expect(page.getByRole("heading", { name: "Write your first agent" })).toBeVisible();

  devui.project.write({ "new one.ts": `${AGENT}\nthrow new RangeError("Out of cheese");` });
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("RangeError: Out of cheese");
  await expect(alert).toContainText("new one.ts:3");
  await expect(alert).toContainText('throw new RangeError("Out of cheese");');

  devui.project.write({ "new one.ts": AGENT });
  await expect(page.getByText("Offline model")).toBeVisible();
  await send(page, "hi");
  await expect(conversationOf(page)).toContainText("Hello");
});

test("details show instructions, model and tools, at their own URL", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  await page.getByRole("tab", { name: "Details" }).click();
  await page.reload();
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText("Do as you are told.");
  const refund = page.getByRole("listitem").filter({ hasText: "Needs approval" });
  await refund.getByRole("button", { name: "Parameters" }).click();
  await expect(refund).toContainText('"orderId"');
});

test("500 entities can be filtered", async ({ page, launch }) => {
  const files = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`agent_${i}.ts`, AGENT]));
  await page.goto((await launch({ files })).link("/entities/agent_0"));
  const links = page.getByRole("navigation").getByRole("listitem");
  await expect(links).toHaveCount(500);
  await page.getByRole("searchbox", { name: "Filter agents" }).fill("agent_499");
  await links.getByRole("link").click();
  await expect(page).toHaveURL(/agent_499$/);
});

test("a restart shows as reconnecting, loses no draft, and marks the run that it cut", async ({ page, launch }) => {
  const devui = await launch();
  await page.goto(devui.link("/entities/puppet"));
  await send(page, "before");
  await expect(conversationOf(page)).toContainText("12 in");
  await devui.stop();
  await expect(page.getByRole("status").filter({ hasText: "Reconnecting" })).toBeVisible();
  await play(page, [{ say: "Begun" }, { waitFor: "never" }]);
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(messageBoxOf(page)).toHaveValue(/^script:/);

  await devui.restart();
  await messageBoxOf(page).press("Enter");
  await expect(conversationOf(page).getByText("Begun", { exact: true })).toBeVisible();
  await devui.restart("SIGKILL");
  await expect(conversationOf(page)).toContainText("The run was interrupted");
  await expect(conversationOf(page).locator(".markdown")).toHaveText(["You said: before", "Begun"]);
  await expect(page.getByText("Reconnecting")).toBeHidden();
});

test("a reply stays readable when the markdown parser cannot be loaded", async ({ page, launch }) => {
  await page.route("**/assets/prose-*.js", (route) => route.abort());
  await page.goto((await launch()).link("/entities/puppet"));
  await send(page, "**bold**");
  await expect(conversationOf(page)).toContainText("12 in");
  await expect(conversationOf(page).locator(".markdown")).toHaveText("You said: **bold**");
});

test("ten tabs follow one conversation, over one socket each", async ({ page, launch, context }) => {
  test.slow();
  await page.goto((await launch()).link("/entities/puppet"));
  await send(page, "one");
  await expect(conversationOf(page)).toContainText("You said: one");
  const tabs = [];
  let sockets = 0;
  while (tabs.length < 9) {
    const tab = await context.newPage();
    tab.on("websocket", () => sockets++);
    await tab.goto(page.url());
    tabs.push(tab);
  }
  await send(page, "two");
  for (const tab of tabs) await expect(conversationOf(tab)).toContainText("You said: two");
  await expect.poll(() => sockets).toBe(9);
});

test("an event that this version does not know is shown raw", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  await send(page, "hi");
  await expect(conversationOf(page)).toContainText("12 in");
  await page.route("**/runs?*", async (route) => {
    const json = await (await route.fetch()).json();
    json.items[0].events.splice(1, 0, { type: "weather_changed", to: "rain" });
    await route.fulfill({ json });
  });
  await page.reload();
  await page.getByRole("button", { name: "Event weather_changed" }).click();
  await expect(conversationOf(page)).toContainText('"to": "rain"');
});

test("the app works behind a path prefix, and asks for nothing outside it", async ({ page, launch }) => {
  const devui = await launch();
  const { hostname: host, port } = new URL(devui.url);
  const pathOf = ({ url }) => url.replace(/^\/demo/, "");
  const proxy = createServer((req, res) => {
    const target = { host, port, path: pathOf(req), method: req.method, headers: req.headers };
    const forwarded = request(target, (reply) => reply.pipe(res.writeHead(reply.statusCode, reply.headers)));
    req.pipe(forwarded).on("error", () => res.destroy());
  }).on("upgrade", (req, socket) => {
    const upstream = connect(port, host).on("error", () => socket.destroy());
    const headers = Object.entries(req.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${pathOf(req)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket
      .on("error", () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const root = `http://127.0.0.1:${proxy.address().port}/demo/`;

  const requested = [];
  page.on("request", (sent) => requested.push(sent.url()));
  await page.goto(`${root}?token=${devui.token}`);
  await send(page, "**hi**");
  await expect(conversationOf(page).getByRole("strong")).toHaveText("hi");
  await page.reload();
  await expect(conversationOf(page).getByRole("strong")).toHaveText("hi");
  expect(requested.filter((url) => !url.startsWith(root))).toEqual([]);
  proxy.close();
});

test("everything works on a machine without a network", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  await expect(messageBoxOf(page)).toBeVisible();
  // Loopback still answers there, but the browser says that it is offline.
  await page.evaluate(() => {
    Object.defineProperty(navigator, "onLine", { value: false });
    dispatchEvent(new Event("offline"));
  });
  await send(page, "Anyone there?");
  await expect(conversationOf(page)).toContainText("You said: Anyone there?");
  await expect(page.getByRole("list", { name: "Conversations" })).toContainText("Anyone there?");
});

test("first paint takes under 250 kB of gzipped JavaScript", async ({ launch }) => {
  const { url } = await launch();
  const html = await (await fetch(url)).text();
  const scripts = [...html.matchAll(/"\.(\/assets\/[^"]+\.js)"/g)].map(([, path]) => fetch(url + path));
  let bytes = 0;
  for (const script of scripts) bytes += gzipSync(await (await script).arrayBuffer()).length;
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);
});

test("the theme follows the system until one is chosen, and both are accessible", async ({ page, launch }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto((await launch()).link("/entities/puppet"));
  await play(
    page,
    [{ say: "Trying `this`." }, { call: "explode", args: {} }],
    [{ call: "refund", args: { orderId: 7 } }],
  );
  await expect(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  const violations = async () => {
    const results = await new AxeBuilder({ page }).exclude("aside").analyze();
    return results.violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  };
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await violations()).toEqual([]);

  await page.getByRole("button", { name: "Theme" }).click();
  await page.getByRole("menuitemradio", { name: "Light" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Approve" })).toBeEnabled();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  expect(await violations()).toEqual([]);
});

test("the debug panel can take the window, hide and come back", async ({ page, launch }) => {
  await page.goto((await launch()).link("/entities/puppet"));
  const panel = page.getByRole("complementary", { name: "Debug panel" });
  await page.getByRole("button", { name: "Maximise debug panel" }).click();
  await expect.poll(async () => (await panel.boundingBox()).width).toBe(page.viewportSize().width);
  await page.getByRole("button", { name: "Hide debug panel" }).click();
  await expect(panel).toBeHidden();
  await page.getByRole("button", { name: "Show debug panel" }).click();
  await send(page, "hi");
  await expect(panel).toBeVisible();
});

test.describe("user mode on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

  test("has a picker, chat and approvals, and nothing for developers", async ({ page, launch }) => {
    const devui = await launch({ args: ["--mode", "user"] });
    const paths = [];
    page.on("request", (sent) => paths.push(new URL(sent.url()).pathname));
    page.on("websocket", (socket) => paths.push(new URL(socket.url()).pathname));
    await page.goto(devui.link("/"));
    await page.getByRole("link", { name: /puppet/i }).tap();
    await play(page, [{ call: "refund", args: { orderId: 7 } }], [{ say: "Refunded" }]);
    await page.getByRole("button", { name: "Approve" }).tap();
    await expect(conversationOf(page).getByText("Refunded", { exact: true })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await expect(page.getByRole("button", { name: /debug|inspect/i })).toHaveCount(0);
    await expect(page.getByRole("tab")).toHaveCount(0);

    await page.getByRole("button", { name: "Show sidebar" }).tap();
    await page.getByRole("link", { name: /^area/i }).tap();
    await expect(page.getByRole("button", { name: "Run", exact: true })).toBeVisible();
    await page.goto(`${devui.url}/traces/${"0".repeat(32)}`);
    await expect(page.getByText("There is no page at this address")).toBeVisible();
    expect(paths.filter((path) => path.startsWith("/api"))).toEqual([]);
  });
});

test("an unknown address gets the app's own page, and an API client still gets JSON", async ({ page, launch }) => {
  const devui = await launch();
  const response = await page.goto(devui.link("/no/such/page"));
  expect(response?.status()).toBe(404);
  await page.getByRole("link", { name: "Go to the start page" }).click();
  await expect(page.getByText("There is no page at this address")).toBeHidden();
  expect((await (await devui.fetch("/no/such/page")).json()).error.code).toBe("not_found");
  expect((await fetch(`${devui.url}/v1/entities`, { headers: { accept: "text/html" } })).status).toBe(401);
});
