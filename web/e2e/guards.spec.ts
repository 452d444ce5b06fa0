import { once } from "node:events";
import { createServer } from "node:http";
import { hexId, jsonSpan, traceRequest } from "../../server/testing/otlp.ts";
import { expect, test } from "./fixtures.ts";

test("a page on another local port can read and run nothing, even where no token is needed", async ({
  page,
  launch,
}) => {
  const devui = await launch({ args: ["--no-auth"] });
  const other = createServer((_, response) => response.setHeader("content-type", "text/html").end("Another app"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${other.address().port}`);
  other.close().closeAllConnections();

  const outcomes = await page.evaluate(async (url) => {
    const body = JSON.stringify({ model: "puppet", input: "Hello" });
    const outcomeOf = (path, init) =>
      fetch(url + path, init).then(
        ({ type }) => type,
        () => "refused",
      );
    const socket = new WebSocket(`${url}/api/live`);
    const opening = new Promise((resolve) => {
      socket.onopen = () => resolve("open");
      socket.onerror = () => resolve("refused");
    });
    return [
      await opening,
      await outcomeOf("/v1/entities"),
      await outcomeOf("/v1/responses", { method: "POST", body, headers: { "content-type": "application/json" } }),
      await outcomeOf("/v1/responses", { method: "POST", body, mode: "no-cors" }),
    ];
  }, devui.url);
  expect(outcomes).toEqual(["refused", "refused", "refused", "opaque"]);
  expect((await devui.json("/chat/conversations")).items).toEqual([]);
});

test("spans that are each other's parents render, and HTML in their names stays text", async ({ page, launch }) => {
  const devui = await launch();
  const name = '<b id="raw">bold</b> <a href="javascript:alert(1)">press</a>';
  const spans = [1, 2].map((id) => jsonSpan(1, id, { [name]: name }, { name, parentSpanId: hexId(3 - id) }));
  await devui.json("/v1/traces", traceRequest(spans, name));
  await page.goto(devui.link(`/traces/${hexId(1, 32)}`));
  await expect(page.getByRole("treeitem")).toContainText([name, name]);
  await page.getByRole("treeitem").last().click();
  await expect(page.getByRole("region", { name: "Inspector" })).toContainText(name);
  await expect(page.locator('#raw, [href^="javascript"]')).toHaveCount(0);
});
