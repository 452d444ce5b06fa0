import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { databaseFile } from "../cli/data-dir.ts";
import { Devui } from "../testing/devui.ts";
import { PATIENTLY } from "../testing/fixture.ts";
import { clientOf } from "../testing/openai.ts";
import { hexId, jsonSpan, traceRequest } from "../testing/otlp.ts";
import { agentFile } from "../testing/project.ts";

let devui: Devui;
beforeAll(async () => {
  const files = {
    "a.ts": agentFile('() => { console.log("looked up"); return "sunny"; }'),
  };
  devui = await Devui.start({ files });
}, 60_000);
afterAll(() => devui.close());

const say = (word, trace?) =>
  clientOf(devui).responses.create(
    { model: "a", input: `tools=1 ${word}${" and so on".repeat(2000)}` },
    { headers: trace && { traceparent: `00-${hexId(trace, 32)}-${hexId(1)}-01` } },
  );
const remove = (path) => devui.fetch(path, { method: "DELETE" });
const traceOf = (trace) => devui.json(`/api/traces/${hexId(trace, 32)}`);

async function search(q) {
  await expect.poll(async () => (await devui.json(`/api/traces?q=${q}`)).behind, PATIENTLY).toBe(0);
  return (await devui.json(`/api/traces?q=${q}`)).items;
}

/** The index leaves out a word's start if the word before has the same. */
const isOnDisk = (word) =>
  ["", "-wal"].some((suffix) => readFileSync(databaseFile(devui.project.dataDir) + suffix).includes(word.slice(2)));

test.each([
  ["conversation", "xylophonist", ({ conversation }) => `/v1/conversations/${conversation.id}`],
  ["response", "mnemonically", ({ id }) => `/v1/responses/${id}`],
  ["trace", "quizzically", ({ metadata }) => `/api/traces/${metadata.trace_id}`],
])("a deleted %s leaves its words in no byte of the store", async (_kind, word, pathOf) => {
  for (let i = 0; i < 12; i++) await say("stays");
  const response = await say(word);
  expect(await search(word)).toHaveLength(1);
  expect(isOnDisk(word)).toBe(true);
  await remove(pathOf(response));
  await expect.poll(() => isOnDisk(word), PATIENTLY).toBe(false);
  expect((await search("stays")).length).toBeGreaterThanOrEqual(12);
});

test("conversations in one caller's trace are deleted one by one", async () => {
  await devui.json("/v1/traces", traceRequest([jsonSpan(7, 1)]));
  const words = ["jabberwocky", "kookaburra", "vexillology"];
  const responses = [];
  for (const word of words) responses.push(await say(word, 7));
  expect((await traceOf(7)).spanCount).toBe(13);

  for (const [step, index] of [1, 0].entries()) {
    await remove(`/v1/conversations/${responses[index].conversation.id}`);
    expect((await traceOf(7)).spanCount).toBe(9 - 4 * step);
    await expect.poll(() => isOnDisk(words[index]), PATIENTLY).toBe(false);
    expect(await search(words[2])).toHaveLength(1);
    expect(JSON.stringify(await devui.json(`/api/traces/${hexId(7, 32)}/otlp`))).toContain(words[2]);
  }
  await remove(`/v1/conversations/${responses[2].conversation.id}`);
  await expect(traceOf(7)).rejects.toThrow("404");
});

test("deleting a trace deletes every run in it", async () => {
  for (const word of ["zeitgeist", "wunderkind"]) await say(word, 8);
  await remove(`/api/traces/${hexId(8, 32)}`);
  await expect.poll(() => ["zeitgeist", "wunderkind"].filter(isOnDisk), PATIENTLY).toEqual([]);
});

test("a run that fails leaves open the spans of another run in its trace", async () => {
  const headers = { traceparent: `00-${hexId(9, 32)}-${hexId(1)}-01` };
  const { responses } = clientOf(devui, headers);
  const slow = await responses.create({ model: "a", input: "tokens=9999 gap=50", background: true });
  await expect.poll(() => traceOf(9).catch(() => ({})), PATIENTLY).toMatchObject({ spanCount: 2 });
  await responses.create({ model: "a", input: "status=400" });
  expect(JSON.stringify(await devui.json(`/api/traces/${hexId(9, 32)}/otlp`))).not.toContain("devui.cancelled");
  await responses.cancel(slow.id);
});
