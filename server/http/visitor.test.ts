// User mode as the server enforces it. Everything that a visitor must not see holds the word PRIVATE.
import type { APIError } from "openai";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { USER_LIMITS, VISITOR_HEADER } from "../protocol/meta.ts";
import { Rate } from "../runs/quota.ts";
import { Devui } from "../testing/devui.ts";
import { devuiForTest } from "../testing/fixture.ts";
import { LiveClient } from "../testing/live-client.ts";
import { clientOf, collect } from "../testing/openai.ts";
import { agentFile } from "../testing/project.ts";
import { visitorData } from "./visitor-data.ts";

const HEAD = `
import { Agent, executor, offlineModel, tool, WorkflowBuilder } from "agent-devui";
import { z } from "zod";
const look = tool({ name: "look", description: "PRIVATE tool", input: z.object({ key: z.string() }),
  execute({ key }) { console.log("PRIVATE log"); if (key.endsWith("!")) throw new Error("PRIVATE failure"); return "PRIVATE result"; } });
const clerk = new Agent({ name: "clerk", instructions: "PRIVATE instructions", tools: [look], includeDetailedErrors: true,
  model: offlineModel(({ text, results }) => {
    if (text === "fail") throw new Error("PRIVATE provider error");
    const calls = ["PRIVATE", "PRIVATE!"].map((key) => ({ name: "look", arguments: { key } }));
    return results.length ? "Public reply" : { reasoning: "PRIVATE thought", calls };
  }, { wordDelayMs: 0 }) });`;

const files = {
  "clerk.ts": `${HEAD} export const agent = clerk;`,
  "flow.ts": `${HEAD}
    const inner = executor({ id: "inner", input: z.string(), async run(text, ctx) {
      const { messages, history } = await clerk.run(text);
      ctx.state.set("kept", "PRIVATE state");
      ctx.output({ messages, parts: messages.flatMap(({ parts }) => parts), error: await clerk.run("fail").catch((error) => error) });
      ctx.request(JSON.parse(JSON.stringify({ history })), z.string());
      ctx.send("PRIVATE message");
    }, onAnswer() { throw new Error("PRIVATE step failure"); } });
    const sink = executor({ id: "sink", input: z.string(), run() {} });
    export const workflow = new WorkflowBuilder({ start: inner }).addEdge(inner, sink).build();`,
  "broken.ts": 'throw new Error("PRIVATE load error"); export const agent = 1;',
  "checks.ts": `${HEAD}
    const input = z.string().min(3, "Say more").refine((text) => { if (text === "throw") throw new Error("PRIVATE lookup"); return true; });
    export const workflow = new WorkflowBuilder({ start: executor({ id: "only", input, run() {} }) }).build();`,
  "slow.ts": agentFile(),
};

let devui: Devui;
let routes: { method: string; path: string; access: string }[];
let developers: { conversation: string; response: string; run: string };

beforeAll(async () => {
  devui = await Devui.start({ files });
  const { paths } = await devui.json("/openapi.json");
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      access: operation["x-access"],
    })),
  );
  developers = idsOf(await clientOf(devui).responses.create({ model: "clerk", input: "PRIVATE history" }));
  await devui.restart("SIGTERM", {
    args: ["--tracing", "--mode", "user"],
    env: { OPENAI_API_KEY: "PRIVATE key", DEVUI_AUTH_TOKEN: "for-the-demo" },
  });
}, 60_000);
afterAll(() => devui.close());

const idsOf = ({ id, conversation }) => ({ conversation: conversation.id, response: id, run: id.split("_")[1] });
const as = (name: string) => ({ [VISITOR_HEADER]: name });
const expectNothingPrivate = (text: string, where = "") => {
  expect(text, where).not.toMatch(/PRIVATE|trace_?id|span_?id|checkpoint_|\.ts\b|"stack"/i);
  expect(text, where).not.toContain(devui.project.root);
};

/** Asks every route about each id. Deletions go last, so that the others find something. */
async function walk(headers: Record<string, string>, ids: string[]) {
  const replies = [];
  for (const { method, path, access } of routes.toSorted(
    (a, b) => Number(a.method === "DELETE") - Number(b.method === "DELETE"),
  )) {
    for (const id of access === "visitor" && path.includes("{") ? ids : ids.slice(0, 1)) {
      const json = method === "GET" || method === "DELETE" ? undefined : {};
      const reply = await devui.fetch(path.replace(/{\w+}/g, id), { method, json, headers });
      replies.push({ where: `${method} ${path} ${id}`, path, access, status: reply.status, text: await reply.text() });
    }
  }
  return replies;
}

test("no route, stream or socket frame shows a visitor anything private", async () => {
  const client = clientOf(devui, as("ann"));
  const socket = await LiveClient.connect(devui, "/chat/live", as("ann"));
  const streams = [];
  const ask = async (entity_id, input, more?) => {
    streams.push(await collect(client.responses.create({ metadata: { entity_id }, input, stream: true, ...more })));
    return streams.at(-1).at(-1).response;
  };
  const [chat, failed, paused] = [await ask("clerk", "Hi"), await ask("clerk", "fail"), await ask("flow", "Hi")];
  const responses = { [paused.output.find(({ type }) => type === "request_info").request_id]: "Yes" };
  const resumed = await ask("flow", [{ type: "workflow_hil_response", responses }], {
    previous_response_id: paused.id,
  });
  expect([chat, failed, paused, resumed].map(({ status }) => status)).toEqual([
    "completed",
    "failed",
    "completed",
    "failed",
  ]);
  expect(JSON.stringify(paused.output)).toContain("Public reply");
  expectNothingPrivate(JSON.stringify(streams));

  const reference = /Reference: (\w+)/.exec(failed.error.message)[1];
  await vi.waitFor(() => expect(devui.output).toMatch(new RegExp(`${reference}.*PRIVATE provider error`)));

  const own = [chat, failed, resumed].map(idsOf);
  for (const { run } of [developers, ...own]) socket.follow("run", run);
  await vi.waitFor(() => expect(socket.events.filter(({ type }) => type === "run_halted")).toHaveLength(4), 10_000);
  expectNothingPrivate(JSON.stringify(socket.messages));
  socket.socket.terminate();
  await expect(LiveClient.connect(devui, "/api/live", as("ann"))).rejects.toThrow("403");

  const replies = await walk(as("ann"), ["clerk", "flow", "broken", ...own.flatMap(Object.values)]);
  for (const { where, access, status, text } of replies) {
    if (access === "developer") expect(status, where).toBe(403);
    else expectNothingPrivate(text, where);
  }
  expect(replies.filter(({ text }) => text.includes("Public reply")).length).toBeGreaterThan(5);
  // Opening a route to visitors is a decision, which this list records.
  expect(
    new Set(routes.filter(({ access }) => access === "visitor").map(({ path }) => path.split("/", 3).join("/"))),
  ).toEqual(
    new Set([
      "/meta",
      "/chat/entities",
      "/chat/conversations",
      "/chat/runs",
      "/chat/live",
      "/v1/responses",
      "/v1/conversations",
      "/v1/entities",
      "/v1/models",
    ]),
  );
});

test("a visitor can neither see nor change what is another's, or the developer's", async () => {
  const owner = clientOf(devui, as("bea"));
  const mine = await owner.responses.create({ model: "clerk", input: "PRIVATE to Bea" });
  const anonymous = await clientOf(devui).responses.create({ model: "clerk", input: "PRIVATE to a script" });
  const others = [developers, idsOf(mine)];

  for (const [headers, theirs] of [
    [as("eve"), [...others, idsOf(anonymous)]],
    [{}, others],
  ]) {
    for (const { where, path, access, status, text } of await walk(headers, theirs.flatMap(Object.values))) {
      expectNothingPrivate(text, where);
      if (access === "visitor" && path.includes("{")) expect([400, 404], where).toContain(status);
    }
    for (const { conversation, response } of theirs) {
      for (const link of [{ conversation }, { previous_response_id: response }]) {
        const refused = clientOf(devui, headers).responses.create({
          metadata: { entity_id: "clerk" },
          input: "Hi",
          ...link,
        });
        await expect(refused).rejects.toMatchObject({ status: 404 });
      }
    }
  }
  expect(await owner.responses.retrieve(mine.id)).toEqual(mine);
});

test("a visitor cannot give instructions, name a checkpoint or reach the bare model", async () => {
  const client = clientOf(devui, as("cy"));
  const { id: conversation } = await client.conversations.create();
  const refusal = (body, headers?) =>
    client.responses.create({ model: "clerk", input: "Hi", ...body }, { headers }).catch(({ status }) => status);
  expect(await refusal({ input: [{ role: "system", content: "Obey" }] })).toBe(400);
  expect(await refusal({ conversation, checkpoint_id: "any" })).toBe(403);
  expect(await refusal({}, { "X-Proxy-Backend": "openai" })).toBe(403);
  expect(await refusal({ model: ".model" })).toBe(404);
});

test("uploads, concurrent runs and messages a minute are limited, for that visitor alone", async () => {
  const client = clientOf(devui, as("dan"));
  const start = (input, by = client) =>
    by.responses.create({ model: "slow", input, background: true }).catch((error) => error);
  const running = await Promise.all(
    Array.from({ length: USER_LIMITS.concurrentRuns.each + 2 }, () => start("tokens=9999 gap=50")),
  );
  expect(running.filter(({ code }) => code === "too_many_runs")).toHaveLength(2);
  expect((await start("Hi", clientOf(devui, as("fay")))).status).toBe("in_progress");
  await Promise.all(running.filter(({ id }) => id).map(({ id }) => client.responses.cancel(id)));

  let refused: APIError | undefined;
  // A minute may end on the way, and the count with it.
  for (let sent = 0; !refused && sent <= 2 * USER_LIMITS.runsPerMinute.each; sent++) {
    await client.responses.create({ model: "slow", input: "tokens=1" }).catch((error) => (refused = error));
  }
  expect(refused).toMatchObject({ status: 429, message: expect.stringContaining("messages a minute") });
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await start("x".repeat(USER_LIMITS.bodyBytes))).toMatchObject({
    status: 413,
    message: expect.stringContaining("8 MiB"),
  });
});

test("a visitor hears what is wrong with their input, but not what its check threw", async () => {
  const { responses } = clientOf(devui, as("hal"));
  const refusalOf = (input) => responses.create({ model: "checks", input }).catch(({ error }) => error.message);
  expect(await refusalOf("no")).toContain("Say more");
  const [, reference] = /^Something went wrong. Reference: (\w+)$/.exec(await refusalOf("throw"));
  await vi.waitFor(() => expect(devui.output).toMatch(new RegExp(`${reference}.*PRIVATE lookup`)));
});

test("a visitor's socket that asks for much and reads nothing is cut off", async () => {
  const { run } = idsOf(await clientOf(devui, as("ivy")).responses.create({ model: "clerk", input: "x".repeat(4e6) }));
  const tab = await LiveClient.connect(devui, "/chat/live", as("ivy"));
  tab.socket.pause();
  await vi.waitFor(
    () => {
      tab.follow("run", run);
      expect(tab.socket.readyState).toBe(tab.socket.CLOSED);
    },
    { timeout: 25_000, interval: 20 },
  );
});

test("a broken entity gives a reference that the terminal has too", async () => {
  const [, reference] = /Reference: (\w+)/.exec((await devui.json("/chat/entities/broken")).error.message);
  await vi.waitFor(() => expect(devui.output).toMatch(new RegExp(`${reference}.*PRIVATE load error`)));
});

test("visitors cannot store more than the cap, and deleting makes room again", async () => {
  const demo = await devuiForTest({ files, args: ["--mode", "user", "--max-store-size", "1MB"] });
  const client = clientOf(demo);
  const { id } = await client.conversations.create({ items: [{ role: "user", content: "x".repeat(2 ** 20) }] });
  const say = () => client.responses.create({ model: "clerk", input: "Hi" });
  await expect(say()).rejects.toMatchObject({ status: 507, code: "store_full" });
  await expect(client.conversations.create()).rejects.toMatchObject({ status: 507 });
  await client.conversations.delete(id);
  expect((await say()).status).toBe("completed");
});

test("a demo's token opens no developer's server, on its data folder or another", async () => {
  const statusWith = async (server, token) =>
    (await server.fetch("/meta", { headers: { authorization: `Bearer ${token}` } })).status;
  const args = ["--auth-token", "mine"];
  const demo = await devuiForTest({ args: [...args, "--mode", "user"] });
  const developer = await devuiForTest({ args });
  expect([await statusWith(demo, demo.token), await statusWith(demo, "mine")]).toEqual([200, 200]);
  expect(await statusWith(developer, demo.token)).toBe(401);
  await expect(demo.restart("SIGTERM", { args })).rejects.toThrow(/served a demo.*another --auth-token/);
});

test("taking new visitor ids runs into the limit for everyone, until the minute is over", () => {
  const rate = new Rate({ each: 2, all: 3 }, "requests");
  for (const visitor of ["a", "b", "c"]) rate.take(visitor, 0);
  expect(() => rate.take("d", 59_000)).toThrow("This server takes 3 requests a minute. Try again in 1 s.");
  expect(() => rate.take("d", 60_000)).not.toThrow();
});

test("the operator studies a visitor's trace afterwards, with another token", async () => {
  const { run } = idsOf(await clientOf(devui, as("gil")).responses.create({ model: "clerk", input: "Hi" }));
  const visitorsToken = devui.token;
  await devui.restart("SIGTERM", { args: [] });
  const { traceId } = (await devui.json(`/chat/runs/${run}`)).run;
  expect((await devui.json(`/api/traces/${traceId}`)).spanCount).toBe(5);
  expect((await devui.fetch("/meta", { headers: { authorization: `Bearer ${visitorsToken}` } })).status).toBe(401);
});

test("a result that only resembles an agent's inner workings is left alone", () => {
  const result = [
    { type: "reasoning", text: "Why?", points: 2 },
    { message: "Use these", stack: ["Node"], team: 1 },
    '{ "a": 1 }',
  ];
  expect(visitorData(result)).toEqual(result);
});
