import { REPO } from "../../server/testing/devui.ts";
import { FRAMEWORK_ENV, FRAMEWORKS, install } from "../../server/testing/frameworks.ts";
import { agentFile } from "../../server/testing/project.ts";
import { conversationOf, expect, send, test } from "./fixtures.ts";

test("a tool runs alone from its form, beside its trace", async ({ page, launch }) => {
  const execute =
    '({ city }) => { if (city === "Atlantis") throw new RangeError("It sank."); return { city, tempC: 21 }; }';
  const devui = await launch({ files: { "a.ts": agentFile(execute) } });
  await page.goto(devui.link("/entities/a?view=details"));
  const tool = page.getByRole("listitem", { name: "get_weather" });
  await tool.getByRole("button", { name: "Run it alone" }).click();

  for (const [city, shown] of [
    ["", "Fill in"],
    ["Atlantis", "It sank."],
    ["Oslo", "21"],
  ]) {
    await tool.getByRole("textbox", { name: "City" }).fill(city);
    await tool.getByRole("button", { name: "Run tool" }).click();
    await expect(tool).toContainText(shown);
  }
  await expect(page.getByRole("treeitem")).toHaveText([/get_weather/]);
  expect(devui.model.stats.requests).toBe(0);
});

test("an MCP server's tools are listed on request, and run", async ({ page, launch }) => {
  const server = {
    name: "weather",
    command: process.execPath,
    args: [`${REPO}server/testing/mcp-server.mjs`, "stdio"],
  };
  const source = `import { Agent, mcp } from "agent-devui";
    export default new Agent({ model: "openai-compatible/scripted", tools: [mcp(${JSON.stringify(server)})] });`;
  await page.goto((await launch({ files: { "a.ts": source } })).link("/entities/a?view=details"));
  await page.getByRole("button", { name: "Connect and list tools" }).click();
  const tool = page.getByRole("listitem", { name: "refuse" });
  await tool.getByRole("button", { name: "Run it alone" }).click({ timeout: 20_000 });
  await tool.getByRole("button", { name: "Run tool" }).click();
  await expect(tool.getByRole("region", { name: "Result" })).toContainText("No such city.");
});

test("a LangGraph.js graph is drawn, and its interrupt is a form", async ({ page, launch }) => {
  const framework = FRAMEWORKS["LangGraph.js"];
  const devui = await launch({ files: { "a.ts": framework.source({ needsApproval: true }) }, env: FRAMEWORK_ENV });
  install(devui.project, framework);
  await devui.json("/chat/entities/a");
  await page.goto(devui.link("/entities/a"));
  await send(page, "tools=1 tokens=3");
  const graph = page.getByRole("region", { name: "Workflow graph" });
  await expect(graph.getByRole("button", { name: /^tools, Waiting for an answer/ })).toBeVisible({ timeout: 20_000 });
  await expect(graph.getByRole("button", { name: "think to tools, delivered" })).toBeAttached();
  await conversationOf(page).getByRole("textbox", { name: "Answer as JSON" }).fill("true");
  await page.getByRole("button", { name: "Send answer" }).click();
  await expect(conversationOf(page)).toContainText("w0 w1 w2");
  await expect(graph.getByRole("button", { name: /^tools, Completed/ })).toBeVisible();
  await expect(graph).toContainText("4 steps");
});
