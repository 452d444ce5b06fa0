import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { DEBUG_ENTITIES, plainAgent } from "../../testing/debug-entities.ts";
import { answerAndFinish, resultsOf, spentBy, untilOver, wordsOf } from "../../testing/debugging.ts";
import { Devui } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { readTest } from "./test-file.ts";

let devui: Devui;
beforeAll(async () => {
  devui = await Devui.start({ files: DEBUG_ENTITIES });
});
afterAll(() => devui.close());

const setBreakpoints = (id, breakpoints, server = devui) =>
  server.fetch(`/api/entities/${id}/breakpoints`, { method: "PUT", json: { breakpoints } });

const released = new Set();

async function nextStop(run, server = devui) {
  const isNew = ({ id, problem }) => !released.has(id + problem);
  return (await server.until(run, ({ debug }) => debug?.stops.some(isNew))).view.debug.stops.find(isNew);
}

/** Waits for the next stop, lets it go, and returns it. */
async function release(run, body = {}, server = devui) {
  const stop = await nextStop(run, server);
  released.add(stop.id + stop.problem);
  await server.json(`/api/runs/${run.id}/stops/${stop.id}`, body);
  return stop;
}

it("holds a tool until it is released with arguments that fit, and shows the wait as a span", async () => {
  await setBreakpoints("plain", [{ when: "before", kind: "tool" }]);
  const { run, spent } = await spentBy(devui, async () => {
    const run = await devui.begin("plain", "tools=1");
    const first = await release(run, { edit: { arguments: { city: 7 } } });
    expect(first).toMatchObject({ when: "before", kind: "tool", name: "get_weather", arguments: { city: "Lisbon" } });
    const second = await release(run, { edit: { arguments: { city: "Oslo" } } });
    expect(second.problem).toMatch(/city: .*string/);
    const log = await untilOver(devui, run);
    await expect(devui.json(`/api/runs/${run.id}/stops/${first.id}`, {})).rejects.toThrow(/409/);
    return log;
  });
  expect(spent.tools).toEqual(["get_weather Oslo"]);
  const rows = await rowsOf(devui, run.traceId);
  expect(rows.filter(({ tags }) => tags?.["devui.waiting"])).toMatchObject([
    { name: "breakpoint before tool get_weather", parentId: rows[0].id },
  ]);
});

it("steps through every call, with edits to the prompt, a result and the reply", async () => {
  await setBreakpoints("plain", [{ when: "before", kind: "model", name: "tester" }]);
  const run = await devui.begin("plain", "tools=1 tokens=2");
  const stops = [await release(run, { action: "step", edit: { instructions: "Shout." } })];
  await nextStop(run);
  expect(devui.model.stats.lastBody.messages[0].content).toBe("Shout.");
  await setBreakpoints("plain", []);
  for (const edit of [{}, {}, { result: "hail" }, {}, { result: "Stay in." }])
    stops.push(await release(run, { action: "step", edit }));
  expect(stops.map(({ when, kind }) => `${when} ${kind}`).join()).toBe(
    "before model,after model,before tool,after tool,before model,after model",
  );
  expect(stops[5].result).toBe("w0 w1 ");
  const { view } = await untilOver(devui, run);
  expect([resultsOf(view), wordsOf(view)]).toEqual([["hail"], ["Stay in."]]);
});

it("injects a failure, stops on it, and retries for real", async () => {
  await setBreakpoints("plain", [{ when: "before", kind: "tool" }, { when: "error" }]);
  const { run, view, spent } = await spentBy(devui, async () => {
    const run = await devui.begin("plain", "tools=1");
    await release(run, { fail: "No network", delayMs: 50 });
    const stop = await release(run, { action: "retry" });
    expect(stop).toMatchObject({ when: "error", error: { type: "InjectedFailure", message: "No network" } });
    expect(await release(run)).toMatchObject({ when: "after", result: { tempC: 21 } });
    return untilOver(devui, run);
  });
  expect([view.status, spent.tools]).toEqual(["completed", ["get_weather Lisbon"]]);
  const rows = await rowsOf(devui, run.traceId);
  expect(rows.filter(({ category }) => category === "tool").map(({ error }) => error)).toEqual([
    "InjectedFailure",
    undefined,
  ]);
  const wait = rows.find(({ tags }) => tags?.["devui.waiting"]);
  expect(wait.endMs - wait.startMs).toBeGreaterThan(45);
});

it("stops at an executor, and once for an error that passes through one", async () => {
  await setBreakpoints("branching", [{ when: "before", kind: "executor", name: "start" }]);
  const run = await devui.begin("branching", { value: "status=400" });
  await release(run, { edit: { arguments: "fine" } });
  expect((await answerAndFinish(devui, run, "Ada")).view.status).toBe("completed");
  await expect(devui.json(`/api/runs/${run.id}/replay`, {})).rejects.toThrow(/409.*start.* got another message/);

  await setBreakpoints("branching", [{ when: "error" }]);
  const failing = await devui.begin("branching", { value: "status=400" });
  expect(await release(failing)).toMatchObject({ kind: "model", error: { message: "scripted 400" } });
  const { view, events } = await untilOver(devui, failing);
  expect(view.status).toBe("failed");
  expect(events.filter(({ stop }) => stop?.kind === "executor")).toEqual([]);
});

it("reaches a run that began with none", async () => {
  const gate = join(devui.project.root, "gate");
  const execute = `async () => { while (!existsSync(${JSON.stringify(gate)})) await sleep(5); return 1; }`;
  devui.project.write({
    "gated.ts": `import { existsSync } from "node:fs"; ${plainAgent({ tool: `{ execute: ${execute} }` })}`,
  });
  const run = await devui.begin("gated", "tools=1");
  await devui.until(run, ({ items }) => items.length > 0);
  await setBreakpoints("gated", [{ when: "before", kind: "model" }]);
  // The worker answers in order, so it now has the breakpoint.
  await devui.json("/api/entities/gated/tools");
  writeFileSync(gate, "");
  expect((await release(run)).request.messages).toHaveLength(3);
  expect((await untilOver(devui, run)).view.status).toBe("completed");
});

it.each([
  ["a tool's edited result", "tool", [{ edit: { result: { sky: "hail" } } }]],
  ["a failure injected after a tool", "tool", [{ fail: "No network" }]],
  ["an edited reply", "model", [{}, { edit: { result: "Stay in." } }]],
  ["the last try of a model call", "model", [{}, { action: "retry" }, { edit: { result: "Again." } }]],
])("leaves %s in the recording", async (_title, kind, releases) => {
  await setBreakpoints("plain", [{ when: "after", kind }]);
  const run = await devui.begin("plain", "tools=1 tokens=2");
  for (const body of releases) await release(run, body);
  const original = await untilOver(devui, run);
  await setBreakpoints("plain", []);
  let source = run;
  // A replay of the replay has it too.
  for (const _ of [1, 2]) {
    source = await devui.json(`/api/runs/${source.id}/replay`, {});
    const { view } = await untilOver(devui, source);
    expect([view.status, view.debug.differences]).toEqual(["completed", []]);
    expect([wordsOf(view), resultsOf(view)]).toEqual([wordsOf(original.view), resultsOf(original.view)]);
  }
});

const retyped = { message: 0, part: 0, was: "tools=1 tokens=2", text: "tools=1 tokens=3" };
it.each([
  ["a prompt", "before", "model", [{ edit: { instructions: "Shout." } }, { edit: { texts: [retyped] } }]],
  ["a prompt on retrying", "after", "model", [{}, { action: "retry", edit: { texts: [retyped] } }, {}]],
  ["arguments", "before", "tool", [{ edit: { arguments: { city: "Oslo" } } }]],
])("edits %s again in a replay, a saved test and a fork", async (_title, when, kind, releases) => {
  await setBreakpoints("plain", [{ when, kind }]);
  const run = await devui.begin("plain", "tools=1 tokens=2");
  for (const body of releases) await release(run, body);
  const shown = ({ view }) => [view.status, wordsOf(view), resultsOf(view), view.debug.differences];
  const original = shown(await untilOver(devui, run));
  expect(JSON.stringify(original)).toMatch(kind === "tool" ? /Oslo/ : /w2/);
  await setBreakpoints("plain", []);

  let source = run;
  for (const tools of ["real", "recorded", "real"]) {
    source = await devui.json(`/api/runs/${source.id}/replay`, { tools });
    expect(shown(await untilOver(devui, source))).toEqual(original);
  }
  const { file } = await devui.json(`/api/runs/${run.id}/test`, { name: "edited", overwrite: true });
  expect(readTest(file).calls.findLast((call) => call.kind === kind).edit).toEqual(
    releases.findLast(({ edit }) => edit).edit,
  );
  const { id } = (await rowsOf(devui, run.traceId)).findLast(({ category }) => category === kind);
  expect(shown(await untilOver(devui, await devui.json(`/api/runs/${run.id}/calls/${id}/fork`, {})))).toEqual(original);
});

it("lets a stopped run be cancelled, and holds no request to the API", async () => {
  await setBreakpoints("plain", [{ when: "before" }]);
  const run = await devui.begin("plain", "hi");
  await nextStop(run);
  expect(await devui.json("/v1/responses", { model: "plain", input: "hi" })).toMatchObject({ status: "completed" });
  await devui.json(`/chat/runs/${run.id}/cancel`, {});
  expect((await devui.until(run)).view).toMatchObject({ status: "cancelled", debug: { stops: [] } });
});

it("stops in a nested agent without tracing, where replay says why it cannot", async () => {
  const untraced = await Devui.start({ files: DEBUG_ENTITIES, args: [] });
  onTestFinished(() => untraced.close());
  await setBreakpoints("nested", [{ when: "after", kind: "tool", name: "get_weather" }], untraced);
  const run = await untraced.begin("nested", "go");
  await release(run, {}, untraced);
  await release(run, {}, untraced);
  expect((await untraced.until(run)).run.status).toBe("completed");
  await expect(untraced.json(`/api/runs/${run.id}/replay`, {})).rejects.toThrow(/409.*tracing was off/);
});

it("lets a Node debugger attach under --inspect, on the same port after a reload", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = await Devui.start({ files: DEBUG_ENTITIES, args: ["--inspect-port", String(port)] });
  onTestFinished(() => server.close());

  const addresses = () => server.output.match(/(?<=Debugger listening on )\S+/g) ?? [];
  for (const count of [1, 2]) {
    server.project.write({ "plain.ts": plainAgent({ instructions: `Version ${count}` }) });
    await server.run("plain", "hi");
    await vi.waitFor(() => expect(addresses()).toHaveLength(count), { timeout: 15_000 });
    const [target] = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
    expect(target.webSocketDebuggerUrl).toBe(addresses().at(-1));
  }
});
