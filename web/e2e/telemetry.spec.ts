import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { CLI } from "../../server/testing/devui.ts";
import { capture, capturePath, postOtlp, RECEIVER_ARGS } from "../../server/testing/otlp.ts";
import { agentFile } from "../../server/testing/project.ts";
import { expect, test } from "./fixtures.ts";

async function drop(page: Page, name: string, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]] as const,
  );
  await page.getByRole("navigation", { name: "Sidebar" }).dispatchEvent("drop", { dataTransfer });
}

test("another app's traces appear under its service as they arrive", async ({ page, launch }) => {
  const devui = await launch({ files: {}, args: RECEIVER_ARGS });
  const { http } = (await devui.json("/api/telemetry")).receiver;
  await page.goto(devui.link());
  await expect(page.getByRole("region", { name: "Receiving" })).toContainText(http);
  await expect(page.getByRole("region", { name: "Storage" })).toContainText("of 1 GB");

  await postOtlp(http, "traces", capture("agent-tool-error.traces.pb"));
  await page.getByRole("link", { name: "Completed after an error weather_agent" }).click();
  await expect(page.getByRole("treeitem")).toHaveCount(4);
  await expect(page.getByRole("button", { name: "1 error" })).toBeVisible();
});

test("an app that sends only logs is listed, and so is what the command imports meanwhile", async ({
  page,
  launch,
}) => {
  const devui = await launch({ files: { "a.ts": agentFile() }, args: ["--tracing", ...RECEIVER_ARGS] });
  await devui.run("a", "hello");
  await page.goto(devui.link("/traces"));
  const resource = { attributes: [{ key: "service.name", value: { stringValue: "cron" } }] };
  const logRecords = [{ timeUnixNano: "1700000000000000001", body: { stringValue: "Swept the floor" } }];
  const { http } = (await devui.json("/api/telemetry")).receiver;
  await postOtlp(http, "logs", { resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] });
  await page.getByRole("link", { name: "Its logs" }).click();
  await expect(page.getByText("Swept the floor")).toBeVisible();
  expect(await devui.json("/api/services")).toEqual([{ name: "cron", traceCount: 0 }]);

  // Of its two traces, one holds only the workflow's build.
  const file = capturePath("workflow-fan.traces.json");
  await promisify(execFile)(process.execPath, [CLI, "import", file, "--data-dir", devui.project.dataDir]);
  await expect(page.getByTitle(/: 1 trace$/)).toBeVisible();
});

test("a dropped file is imported, and its trace exports with and without content", async ({ page, launch }) => {
  const devui = await launch({ files: {} });
  await page.goto(devui.link("/telemetry"));
  await expect(page.getByText("Nothing leaves this machine")).toBeVisible();
  await drop(page, "notes.txt", Buffer.from("hello"));
  await expect(page.getByRole("alert")).toContainText("holds no telemetry");

  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import a file" }).click();
  await (await choosing).setFiles(capturePath("workflow-fan.traces.json"));
  await expect(page.getByText("Imported 16 spans in 2 traces.")).toBeVisible();
  await drop(page, "trace.pb", capture("agent-tool.traces.pb"));
  await expect(page.getByRole("treeitem")).toHaveCount(4);

  for (const terms of ["with", "without"]) {
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export the trace" }).click();
    await page.getByRole("menuitem", { name: `OTLP/JSON ${terms} content` }).click();
    const saved = readFileSync(await (await downloading).path(), "utf8");
    expect(saved).toContain("execute_tool get_weather");
    expect(saved.includes("Lisbon")).toBe(terms === "with");
  }
});

test("the health of export is on show", async ({ page, launch }) => {
  const backend = createServer((request, response) =>
    response.writeHead(request.url === "/v1/traces" ? 401 : 404).end(),
  );
  await once(backend.listen(0, "127.0.0.1").unref(), "listening");
  const OTLP_ENDPOINT = `http://127.0.0.1:${(backend.address() as AddressInfo).port}`;
  const devui = await launch({ files: { "a.ts": agentFile() }, env: { OTLP_ENDPOINT } });
  await page.goto(devui.link());
  await devui.run("a", "tools=1");

  await page.getByRole("link", { name: "Telemetry Failing" }).click();
  await expect(page.getByText("Without content")).toBeVisible();
  await expect(
    page.getByRole("row", { name: `traces ${OTLP_ENDPOINT}/v1/traces http/protobuf Failing 0 0 4` }),
  ).toBeVisible();
  await expect(page.getByRole("row", { name: /logs.*Not taken/ })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("HTTP 401");
});
