import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it } from "vitest";
import { databaseFile } from "../../cli/data-dir.ts";
import { REPO } from "../../testing/devui.ts";
import { devuiForTest, PATIENTLY } from "../../testing/fixture.ts";

const samples = () => devuiForTest({ dir: `${REPO}agents` });

async function settled(devui, path) {
  await expect.poll(async () => (await devui.json(path)).behind, PATIENTLY).toBe(0);
  return devui.json(path);
}

function tablesHolding(devui, text) {
  const db = new DatabaseSync(databaseFile(devui.project.dataDir), { readOnly: true });
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%_search%'").all();
  const holding = tables.filter(({ name }) => JSON.stringify(db.prepare(`SELECT * FROM ${name}`).all()).includes(text));
  db.close();
  return holding.map(({ name }) => name);
}

it("deletes a turn with all its words, and leaves the rest of the conversation whole", async () => {
  const devui = await samples();
  const filler = " and so on".repeat(40);
  const { run: first } = await devui.run("weather", `Weather in Paris${filler}`);
  const { run: second } = await devui.run("weather", `Weather in Tokyo, xyzzy${filler}`, first.conversationId);
  expect((await settled(devui, "/api/traces?q=xyzzy")).items).toMatchObject([
    { runId: second.id, entityId: "weather", status: "completed" },
  ]);
  const exported = await devui.json(`/api/traces/${first.traceId}/otlp`);
  expect(tablesHolding(devui, "xyzzy")).toContain("contents");

  await devui.fetch(`/api/traces/${second.traceId}`, { method: "DELETE" });
  expect(tablesHolding(devui, "xyzzy")).toEqual([]);
  expect((await settled(devui, "/api/traces?q=xyzzy")).items).toEqual([]);
  expect(await devui.json(`/api/traces/${first.traceId}/otlp`)).toEqual(exported);

  const { run: third } = await devui.run("weather", "Weather in Oslo", first.conversationId);
  expect(third.status).toBe("completed");
  for (const { traceId } of [first, third]) await devui.fetch(`/api/traces/${traceId}`, { method: "DELETE" });
  expect(tablesHolding(devui, first.conversationId)).toEqual([]);
});

it("deletes a run that is waiting for an answer", async () => {
  const devui = await samples();
  const { run } = await devui.run("support", "Please refund order A-1001");
  expect((await devui.json("/api/traces?status=paused")).items).toMatchObject([{ runId: run.id }]);
  await devui.fetch(`/api/traces/${run.traceId}`, { method: "DELETE" });
  expect((await devui.fetch(`/chat/runs/${run.id}`)).status).toBe(404);
  expect(tablesHolding(devui, "A-1001")).toEqual([]);
});

it("indexes what arrives after the newest trace was deleted and the server restarted", async () => {
  const devui = await samples();
  const { run } = await devui.run("weather", "Weather in Paris");
  await settled(devui, "/api/traces?q=paris");
  await devui.fetch(`/api/traces/${run.traceId}`, { method: "DELETE" });
  await devui.restart();
  await devui.run("weather", "Weather in Tokyo");
  expect((await settled(devui, "/api/traces?q=tokyo")).items).toHaveLength(1);
});

it("charts our own calls once, leaves out a replay's, and leads back to the spans", async () => {
  const devui = await samples();
  const { run } = await devui.run("weather", "Weather in Paris");
  await devui.json(`/api/responses/resp_${run.id}/replay`, {});
  const { steps } = await settled(devui, "/api/metrics?entity=weather");
  const { groups } = await devui.json(`/api/metrics/measures/input?by=source&${new URLSearchParams(steps)}`);
  expect(groups).toMatchObject([{ name: "weather", total: { count: 2 } }]);

  const { items } = await devui.json(
    `/api/metrics/measures/input/spans?by=source&group=weather&from=0&to=${Date.now()}`,
  );
  expect(items.map(({ trace }) => trace.traceId)).toEqual([run.traceId, run.traceId]);
  expect(items[0].value + items[1].value).toBe(run.usage.inputTokens);
});

it("names what is wrong with a request", async () => {
  const devui = await devuiForTest();
  const errorOf = async (path, init?) => (await (await devui.fetch(path, init)).json()).error.message;
  expect(await errorOf("/api/traces?status=great")).toMatch(/^status:/);
  expect(await errorOf(`/api/traces?q=${[..."abcdefghijklmnopq"].join("+")}`)).toMatch(/at most 16 words/);
  expect(await errorOf("/api/metrics/measures/model?fromMs=0&stepMs=1&count=99999")).toMatch(/^count:/);
  expect(await errorOf("/api/traces/abc", { method: "DELETE" })).toMatch(/no trace abc/);
});
