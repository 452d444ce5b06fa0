import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applyEvents, emptyRun, pendingRequests } from "../protocol/run-view.ts";
import { devuiForTest, PATIENTLY } from "../testing/fixture.ts";
import { LiveClient, rowsOf } from "../testing/live-client.ts";
import { isAlive } from "../testing/processes.ts";
import { agentFile } from "../testing/project.ts";

const files = { "a.ts": agentFile() };
const rolesSent = (devui) => devui.model.stats.lastBody.messages.map(({ role }) => role).join();
const hasTool = (view) => view.items.some(({ kind }) => kind === "tool");
const spanDetail = (devui, run, row) => devui.json(`/api/traces/${run.traceId}/spans/${row.id}`);

describe("a run", () => {
  it("shows each span from its start, and resumes a socket without gap or repeat", async () => {
    const blockingTool = "() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400)";
    const devui = await devuiForTest({ files: { "a.ts": agentFile(blockingTool) } });
    const first = await LiveClient.connect(devui);
    const run = await devui.begin("a", "tools=1 delay=200 gap=30");
    first.follow("trace", run.traceId);
    first.follow("run", run.id);
    await expect.poll(() => first.events.some(({ type }) => type === "text_delta"), PATIENTLY).toBe(true);
    first.socket.terminate();
    expect(first.rows.filter((row) => row.endMs === undefined).map(({ category }) => category)).toEqual(
      expect.arrayContaining(["agent", "tool", "model"]),
    );

    const second = await LiveClient.connect(devui);
    const seen = first.events;
    second.follow("run", run.id, seen.length);
    await expect.poll(() => second.events.at(-1)?.type, PATIENTLY).toBe("run_halted");
    expect(applyEvents(emptyRun(), [...seen, ...second.events])).toEqual((await devui.until(run)).view);
    expect(await devui.json(`/api/traces/${run.traceId}`)).toMatchObject({
      spanCount: 4,
      errorCount: 0,
      inputTokens: 22,
      outputTokens: 21,
    });
  });

  it("keeps 20 at once apart", async () => {
    const devui = await devuiForTest({ files });
    const logs = await Promise.all(Array.from({ length: 20 }, (_, i) => devui.run("a", `<${i}> tools=1 gap=1`)));
    for (const [i, { run }] of logs.entries()) {
      const rows = await rowsOf(devui, run.traceId);
      expect(rows).toHaveLength(4);
      expect(JSON.stringify(await spanDetail(devui, run, rows[3])).match(/<\d+>/g)).toEqual([`<${i}>`]);
    }
  });

  it("is marked when it recovers from a tool's error, and attaches console output to the tool", async () => {
    const devui = await devuiForTest({
      files: { "a.ts": agentFile('() => { console.warn("trying %d", 1); throw { code: 7 }; }') },
    });
    const { run } = await devui.run("a", "tools=1");
    expect(run).toMatchObject({ status: "completed", hadErrors: true });
    const failed = (await rowsOf(devui, run.traceId)).filter(({ error }) => error);
    expect(failed.map(({ category }) => category)).toEqual(["tool"]);
    const { span, logs } = await spanDetail(devui, run, failed[0]);
    expect(span.status.message).toBe('{"code":7}');
    expect(logs.map(({ body }) => body)).toContain("trying 1");
  });

  it.each([
    [{ env: { ENABLE_SENSITIVE_DATA: "false" } }, ""],
    [{}, "telemetry: { enableSensitiveData: false }"],
  ])("has no content in its trace under %o %s", async (options, agent) => {
    const devui = await devuiForTest({
      ...options,
      files: { "a.ts": agentFile('() => (console.log("MARKER"), "MARKER")', { agent }) },
    });
    const { run } = await devui.run("a", "MARKER tools=1");
    const details = await Promise.all((await rowsOf(devui, run.traceId)).map((row) => spanDetail(devui, run, row)));
    expect(details).toHaveLength(4);
    expect(JSON.stringify(details)).not.toContain("MARKER");
  });

  it("has no trace until tracing is switched on", async () => {
    const devui = await devuiForTest({ files, args: [] });
    expect((await devui.run("a", "hi")).run.traceId).toBeUndefined();
    await devui.json("/api/tracing", { enabled: true });
    expect(await rowsOf(devui, (await devui.run("a", "hi")).run.traceId)).toHaveLength(2);
  });

  it("stores a long prompt once, however many spans, records and turns repeat it", async () => {
    const devui = await devuiForTest({ files, env: { ENABLE_SENSITIVE_DATA: "true" } });
    const { run } = await devui.run("a", `tools=5 ${"filler ".repeat(50)}MARKER`);
    await devui.run("a", "tools=2", run.conversationId);
    await devui.stop();
    expect(readFileSync(join(devui.project.dataDir, "devui.db"), "latin1").match(/MARKER/g)).toHaveLength(1);
  });
});

describe("a bad ending", () => {
  it("keeps the text when the model drops, and leaves a usable history", async () => {
    const devui = await devuiForTest({ files });
    const { run, view } = await devui.run("a", "cut=3");
    expect(view).toMatchObject({
      status: "failed",
      items: [{ text: "w0 w1 w2 " }],
      error: { message: expect.any(String) },
    });
    expect((await rowsOf(devui, run.traceId)).map(({ error }) => Boolean(error))).toEqual([true, true]);
    await devui.run("a", "again", run.conversationId);
    expect(rolesSent(devui)).toBe("system,user,assistant,user");
  });

  it("names a missing key, and has a trace", async () => {
    const devui = await devuiForTest({
      files: { "a.ts": agentFile().replace("openai-compatible/scripted", "openai/gpt-5") },
    });
    const { run, view } = await devui.run("a", "hi");
    expect(view.error.message).toMatch(/needs OPENAI_API_KEY\. Set it/);
    expect((await devui.json(`/api/traces/${run.traceId}`)).errorCount).toBe(2);
  });

  it.each([
    ["ignores its signal", "() => new Promise(() => {})", "running"],
    ["spins for ever", "() => { for (;;); }", "interrupted"],
  ])("cancels a tool that %s", async (_, execute, neighbourStatus) => {
    const devui = await devuiForTest({ files: { "a.ts": agentFile(execute) } });
    const neighbour = await devui.begin("a", "delay=20000");
    const run = await devui.begin("a", "tools=1");
    await devui.until(run, hasTool);
    expect((await devui.json(`/chat/runs/${run.id}/cancel`, {})).status).toBe("cancelled");
    expect((await rowsOf(devui, run.traceId)).map(({ endMs, error }) => [endMs > 0, error])).toEqual(
      Array(3).fill([true, undefined]),
    );
    expect((await devui.json(`/chat/runs/${neighbour.id}`)).run.status).toBe(neighbourStatus);
    expect((await devui.run("a", "again", run.conversationId)).view.status).toBe("completed");
    expect(rolesSent(devui)).toBe("system,user,assistant,tool,user");
  });

  it("gives a fresh worker to a run that starts while another is being stopped by force", async () => {
    const devui = await devuiForTest({ files: { "a.ts": agentFile("() => { for (;;); }") } });
    const stuck = await devui.begin("a", "tools=1");
    await devui.until(stuck, hasTool);
    const stopping = devui.json(`/chat/runs/${stuck.id}/cancel`, {});
    // The server has the cancel by the time it has answered a later request.
    await devui.json(`/chat/runs/${stuck.id}`);
    expect((await devui.run("a", "hi")).view.status).toBe("completed");
    expect((await stopping).status).toBe("cancelled");
  });

  it.each([
    ['throw new Error("boom")', "boom"],
    ["Promise.reject({ code: 7 })", '{"code":7}'],
    ["process.exit(3)", "exited with code 3"],
  ])("gives the cause of a crash by %s, and the next run a new worker", async (crash, cause) => {
    const devui = await devuiForTest({
      files: {
        "a.ts": agentFile(`() => new Promise(() => setTimeout(() => { console.log("last words"); ${crash}; }))`),
      },
    });
    const { run, view } = await devui.run("a", "tools=1");
    expect(view).toMatchObject({ status: "interrupted", error: { message: expect.stringContaining(cause) } });
    expect(await (await devui.fetch(`/api/traces/${run.traceId}/otlp?logs=true`)).text()).toContain("last words");
    expect((await devui.run("a", "hi")).view.status).toBe("completed");
  });

  it("fails a call whose result is too large, and the run goes on", async () => {
    const devui = await devuiForTest({ files: { "a.ts": agentFile('() => "x".repeat(2 ** 25 + 1)') } });
    const { view } = await devui.run("a", "tools=1");
    expect([view.status, view.items[0].result.error.message]).toEqual(["completed", expect.stringContaining("32 MiB")]);
  });

  it("goes on when the entity handles uncaught errors itself", async () => {
    const execute = '() => new Promise((resolve) => { process.on("uncaughtException", resolve); Promise.reject(1); })';
    const devui = await devuiForTest({ files: { "a.ts": agentFile(execute) } });
    expect((await devui.run("a", "tools=1")).view.status).toBe("completed");
  });

  it.each(["SIGKILL", "SIGINT"])("reads interrupted after %s, with history kept and no orphan", async (signal) => {
    const execute = '() => { writeFileSync(process.pid + ".pid", ""); for (;;); }';
    const devui = await devuiForTest({
      files: { "a.ts": agentFile(execute, { prelude: 'import { writeFileSync } from "node:fs";' }) },
    });
    const { run: earlier } = await devui.run("a", "hello");
    const run = await devui.begin("a", "tools=1", earlier.conversationId);
    const pidFile = () => readdirSync(devui.project.root).find((name) => name.endsWith(".pid"));
    await expect.poll(pidFile, PATIENTLY).toBeDefined();
    await devui.until(run, hasTool);
    const { token } = devui;

    await devui.restart(signal);
    await expect.poll(() => isAlive(Number.parseInt(pidFile(), 10)), PATIENTLY).toBe(false);
    expect(devui.token).toBe(token);
    expect((await devui.until(run)).view.status).toBe("interrupted");
    expect((await rowsOf(devui, run.traceId)).map(({ error }) => error)).toEqual([
      "Interrupted",
      undefined,
      "Interrupted",
    ]);
    await devui.run("a", "again", run.conversationId);
    expect(rolesSent(devui)).toBe("system,user,assistant,user,assistant,tool,user");
  });
});

describe("an approval", () => {
  const files = { "a.ts": agentFile("() => ++count", { prelude: "let count = 0;", tool: "needsApproval: true" }) };
  const answer = (devui, run, answers) => devui.fetch(`/chat/runs/${run.id}/answers`, { json: { answers } });

  it("waits across a restart, in one run and one trace, and takes one answer", async () => {
    const devui = await devuiForTest({ files });
    const { run, view } = await devui.run("a", "tools=1 parallel=2");
    const [first, second] = pendingRequests(view).map(({ id }) => id);
    expect((await answer(devui, run, { unknown: true })).status).toBe(400);
    expect((await answer(devui, run, { [first]: "yes" })).status).toBe(400);
    await answer(devui, run, { [first]: true });
    expect(pendingRequests((await devui.until(run)).view).map(({ id }) => id)).toEqual([second]);

    await devui.restart("SIGKILL");
    expect((await answer(devui, run, { [first]: true })).status).toBe(400);
    const replies = await Promise.all([1, 2].map(() => answer(devui, run, { [second]: false })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    const done = await devui.until(run);
    expect(done.view.items.filter(({ kind }) => kind === "tool").map(({ result }) => result.output)).toEqual([
      "1",
      expect.stringMatching(/rejected/),
    ]);
    expect(done.run).toMatchObject({ status: "completed", hadErrors: false, traceId: run.traceId });
    expect((await rowsOf(devui, run.traceId)).filter(({ category }) => category === "model")).toHaveLength(2);
  });

  it("is withdrawn by a new message", async () => {
    const devui = await devuiForTest({ files });
    const { run, view } = await devui.run("a", "tools=1");
    await devui.run("a", "never mind", run.conversationId);
    expect(rolesSent(devui)).toBe("system,user,assistant,tool,user");
    expect((await answer(devui, run, { [pendingRequests(view)[0].id]: true })).status).toBe(409);
  });
});

it("deletes a conversation with its running run and its traces", async () => {
  const devui = await devuiForTest({ files });
  const run = await devui.begin("a", "delay=20000");
  await expect(devui.begin("a", "hi", run.conversationId)).rejects.toThrow(/409.*still answering/);
  await devui.fetch(`/chat/conversations/${run.conversationId}`, { method: "DELETE" });
  for (const path of [`/chat/runs/${run.id}`, `/api/traces/${run.traceId}`])
    expect((await devui.fetch(path)).status).toBe(404);
});
