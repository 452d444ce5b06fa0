// What holds for every framework. What is particular to one is tested beside its driver.
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { toText } from "../../protocol/json.ts";
import { pendingRequests } from "../../protocol/run-view.ts";
import { startCollector } from "../../testing/collector.ts";
import { FRAMEWORKS, startWith } from "../../testing/frameworks.ts";
import { rowsOf } from "../../testing/live-client.ts";
import { contentOf } from "../../trace/content.ts";

const textOf = ({ view }) => view.items.flatMap((item) => (item.kind === "text" ? item.text : [])).join("");
const toolsOf = ({ view }) => view.items.filter((item) => item.kind === "tool");
const spanOf = (devui, run, row) => devui.json(`/api/traces/${run.traceId}/spans/${row.id}`);
const sent = (devui) => devui.model.stats.lastBody.messages.map(({ role }) => role);

const WORKFLOW = `
import { executor, WorkflowBuilder } from "agent-devui";
import { agent } from "./plain.ts";
const shout = executor({ id: "shout", run: (response, ctx) => ctx.output(response.text.toUpperCase()) });
export const workflow = new WorkflowBuilder({ name: "outer", start: agent }).addEdge(agent, shout).build();`;

// Loading a framework is what takes time here, so one agent plays every part. A file beside it says which.
const PRELUDE = `
import { existsSync } from "node:fs";
const is = (part) => existsSync(new URL(part, import.meta.url));
import { setTimeout as sleep } from "node:timers/promises";
const tracer = require(${JSON.stringify(createRequire(import.meta.url).resolve("@opentelemetry/api"))}).trace.getTracer("mine");
const lookUp = () => tracer.startActiveSpan("look up", async (span) => { await sleep(1); tracer.startSpan("query").end(); span.end(); });`;

describe.each(Object.entries(FRAMEWORKS))("%s", { timeout: 90_000 }, (_name, framework) => {
  const variant = {
    needsApproval: 'async () => is("asking")',
    execute:
      'if (is("throwing")) { await lookUp(); throw new RangeError("no such city"); } return { city, tempC: 21 };',
  };
  const files = { "plain.ts": PRELUDE + framework.source(variant), "flow.ts": WORKFLOW };
  let devui: Awaited<ReturnType<typeof startWith>>;
  beforeAll(async () => {
    devui = await startWith(framework, { files });
  });
  afterAll(() => devui.close());

  function play(part) {
    devui.project.write({ [part]: "" });
    onTestFinished(() => rmSync(join(devui.project.dir, part)));
  }

  async function answer(paused, decision) {
    const [request, ...others] = pendingRequests(paused.view);
    expect(others).toEqual([]);
    await devui.json(`/chat/runs/${paused.run.id}/answers`, { answers: { [request.id]: decision } });
    return devui.until(paused.run);
  }

  test("a turn streams its tool call and text, and its trace has prompts and tokens", async () => {
    const turn = await devui.run("plain", "tools=1 tokens=3");
    expect(turn.view).toMatchObject({ status: "completed", usage: { inputTokens: 22, outputTokens: 4 } });
    expect(textOf(turn)).toBe("w0 w1 w2 ");
    expect(toolsOf(turn)).toMatchObject([
      {
        call: { name: "get_weather", arguments: '{"city":"Lisbon"}' },
        result: { output: '{"city":"Lisbon","tempC":21}' },
      },
    ]);

    const rows = await rowsOf(devui, turn.run.traceId);
    expect(rows.filter((row) => !row.parentId)).toHaveLength(1);
    const calls = rows.filter(({ category }) => category === "model" || category === "tool");
    expect(calls).toMatchObject([
      { category: "model", model: "scripted" },
      { category: "tool", subject: "get_weather", toolCallId: toolsOf(turn)[0].call.id },
      { category: "model" },
    ]);
    const summary = await devui.json(`/api/traces/${turn.run.traceId}`);
    expect(summary).toMatchObject({ inputTokens: 22, outputTokens: 4, errorCount: 0 });
    const { inputMessages, outputMessages } = contentOf(await spanOf(devui, turn.run, calls[2]));
    expect(JSON.stringify(inputMessages)).toMatch(/tools=1 tokens=3.*tool_call.*get_weather.*tempC/);
    expect(outputMessages).toMatchObject([{ parts: [{ type: "text", content: "w0 w1 w2 " }] }]);
    const { input, output } = contentOf(await spanOf(devui, turn.run, calls[1]));
    expect([input, JSON.stringify(output)]).toEqual([{ city: "Lisbon" }, expect.stringContaining("tempC")]);
  });

  test("the next turn has the conversation so far, also after a stop and a reload", async () => {
    const { run } = await devui.run("plain", "tools=1");
    const { aborted } = devui.model.stats;
    const slow = await devui.begin("plain", "tokens=5000 gap=20", run.conversationId);
    await devui.until(slow, (view) => view.items.some((item) => item.kind === "text"));
    expect(await devui.json(`/chat/runs/${slow.id}/cancel`, {})).toMatchObject({ status: "cancelled" });
    await expect.poll(() => devui.model.stats.aborted, { timeout: 10_000 }).toBe(aborted + 1);
    expect((await rowsOf(devui, slow.traceId)).filter((row) => row.endMs === undefined || row.error)).toEqual([]);

    devui.project.write({ "plain.ts": files["plain.ts"].replace("Report the weather.", "Be brief.") });
    await devui.run("plain", "thanks", run.conversationId);
    expect(sent(devui)).toEqual(["system", "user", "assistant", "tool", "assistant", "user", "assistant", "user"]);
    expect(JSON.stringify(devui.model.stats.lastBody.messages[0])).toContain("Be brief.");
  });

  test("runs at once each see only their own spans", async () => {
    const turns = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => devui.run("plain", `tools=1 gap=2 tokens=${n}`)));
    for (const [index, { run }] of turns.entries()) {
      const rows = await rowsOf(devui, run.traceId);
      const counts = rows.filter(({ category }) => category === "model").map(({ usage }) => usage.outputTokens);
      expect(counts).toEqual([1, index + 1]);
    }
  });

  test("the spans that a tool makes go under its own call", async () => {
    play("throwing");
    const { run } = await devui.run("plain", "tools=1 parallel=2");
    const rows = await rowsOf(devui, run.traceId);
    const parentsOf = (name) => rows.flatMap((row) => (row.name === name ? row.parentId : [])).sort();
    const idsOf = (isWanted) => rows.flatMap((row) => (isWanted(row) ? row.id : [])).sort();
    expect(parentsOf("query")).toHaveLength(2);
    expect(parentsOf("query")).toEqual(idsOf(({ name }) => name === "look up"));
    expect(parentsOf("look up")).toEqual(idsOf(({ category }) => category === "tool"));
  });

  test("a failing model fails the run, and a failing tool only its call", async () => {
    const failed = await devui.run("plain", "status=400");
    expect(failed.view).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("scripted 400") },
    });
    expect((await rowsOf(devui, failed.run.traceId)).some((row) => row.error)).toBe(true);

    play("throwing");
    const recovered = await devui.run("plain", "tools=1");
    expect(recovered.run).toMatchObject({ status: "completed", hadErrors: true });
    const rows = await rowsOf(devui, recovered.run.traceId);
    expect(rows.filter((row) => row.error).map((row) => row.category)).toEqual(["tool"]);
  });

  test("it answers the Responses API, with instructions and attachments", async () => {
    const client = new OpenAI({ baseURL: `${devui.url}/v1`, apiKey: devui.token });
    const input = [
      { role: "system", content: "Use Celsius." },
      {
        role: "user",
        content: [
          { type: "input_text", text: "tools=1 tokens=2" },
          { type: "input_image", image_url: "data:image/png;base64,iVBORw0KGgo=" },
          { type: "input_file", filename: "notes.txt", file_data: `data:text/plain;base64,${btoa("Bring a coat.")}` },
        ],
      },
    ];
    const response = await client.responses.stream({ model: "plain", input }).finalResponse();
    expect(response).toMatchObject({ status: "completed", output_text: "w0 w1 " });
    expect(JSON.stringify(devui.model.stats.lastBody.messages)).toMatch(
      /Use Celsius.*png;base64,iVBORw0KGgo=.*Bring a coat/,
    );
  });

  test("it is a step of a workflow, in one trace", async () => {
    const { run, view } = await devui.run("flow", "tools=1 tokens=2");
    expect(view.items.filter((item) => item.kind === "output")).toMatchObject([{ data: "W0 W1 " }]);
    expect(view.usage).toEqual({ inputTokens: 22, outputTokens: 3 });
    const rows = await rowsOf(devui, run.traceId);
    const ancestors = (row) => (row ? [row.name, ...ancestors(rows.find(({ id }) => id === row.parentId))] : []);
    const models = rows.filter(({ category }) => category === "model");
    expect(models.map((row) => ancestors(row).slice(-3))).toEqual(
      Array(2).fill(["executor.process weather", "workflow.run", "workflow.session"]),
    );
  });

  test("a replay reaches the real model only when it may go live", async () => {
    const { run } = await devui.run("flow", "tokens=2");
    const { requests } = devui.model.stats;
    const reply = await (await devui.fetch(`/api/runs/${run.id}/replay`, { json: {} })).json();
    expect((reply.error ?? (await devui.until(reply)).view.error).message).toContain("cannot be replayed");
    expect(devui.model.stats.requests).toBe(requests);
    const live = await devui.until(await devui.json(`/api/runs/${run.id}/replay`, { onDifference: "live" }));
    expect([live.run.status, devui.model.stats.requests]).toEqual(["completed", requests + 1]);
  });

  test("a tool runs alone, with a trace of its own", async () => {
    const { requests } = devui.model.stats;
    const started = await devui.json("/api/entities/plain/tool-runs", {
      name: "get_weather",
      arguments: { city: "Oslo" },
    });
    expect(toText((await devui.until(started)).view.items[0].data)).toBe('{"city":"Oslo","tempC":21}');
    expect(await rowsOf(devui, started.traceId)).toMatchObject([{ name: "execute_tool get_weather" }]);
    expect(devui.model.stats.requests).toBe(requests);

    const refused = await devui.fetch("/api/entities/plain/tool-runs", {
      json: { name: "get_weather", arguments: { city: 1 } },
    });
    expect([refused.status, (await refused.json()).error.param]).toEqual([400, "city"]);
  });

  test("a pause outlasts a restart, alone and in a workflow, and a rejected call does not run", async () => {
    play("asking");
    const [alone, inFlow, rejected] = await Promise.all(
      ["plain", "flow", "plain"].map((id) => devui.run(id, "tools=1 tokens=2")),
    );
    expect([alone, inFlow].map(({ view }) => view.status)).toEqual(["paused", "paused"]);
    await devui.restart();
    const { requests } = devui.model.stats;
    for (const ended of await Promise.all([alone, inFlow].map((paused) => answer(paused, true)))) {
      expect([ended.view.status, textOf(ended)]).toEqual(["completed", "w0 w1 "]);
      expect(toolsOf(ended).map(({ result }) => result.output)).toEqual(['{"city":"Lisbon","tempC":21}']);
      expect(await devui.json(`/api/traces/${ended.run.traceId}`)).toMatchObject({ inputTokens: 22, errorCount: 0 });
    }
    expect(devui.model.stats.requests).toBe(requests + 2);
    expect(toolsOf(await answer(rejected, false))[0].result.output).toContain("rejected");
  });

  test("of two questions at once, one can be answered first", async () => {
    play("asking");
    const { run, view } = await devui.run("plain", "tools=1 parallel=2");
    for (let left = view, count = 2; count > 0; count--) {
      const pending = pendingRequests(left);
      expect(pending.length).toBeGreaterThan(0);
      await devui.json(`/chat/runs/${run.id}/answers`, { answers: { [pending[0].id]: true } });
      left = (await devui.until(run)).view;
      expect(left.status).toBe(count > 1 ? "paused" : "completed");
    }
    expect(toolsOf(await devui.until(run)).map(({ result }) => result.output)).toEqual(
      Array(2).fill('{"city":"Lisbon","tempC":21}'),
    );
  });

  test.each([
    ["is in the panel and in no forwarded byte", {}],
    ["is nowhere under ENABLE_SENSITIVE_DATA=false", { ENABLE_SENSITIVE_DATA: "false" }],
  ])("content %s", async (_title, env) => {
    const backend = await startCollector();
    const execute =
      'if (globalThis.hasRun) throw new Error("SECRET" + "-error"); globalThis.hasRun = true; return "SECRET-result";';
    const source = framework
      .source({ execute, tellsErrors: true })
      .replace("Report the weather.", "SECRET-instructions");
    const own = await startWith(framework, {
      files: { "a.ts": source },
      env: { ...env, OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    });
    onTestFinished(() => own.close());
    let panel = "";
    for (const prompt of ["SECRET-prompt tools=2 tokens=2", "SECRET-prompt status=400"]) {
      const { run } = await own.run("a", prompt);
      for (const row of await rowsOf(own, run.traceId)) panel += JSON.stringify(await spanOf(own, run, row));
    }
    await own.stop();

    const markers = [
      "SECRET-prompt",
      "SECRET-instructions",
      "SECRET-result",
      "SECRET-error",
      "Lisbon",
      "w0 w1",
      "scripted 400",
    ];
    expect(markers.filter((marker) => panel.includes(marker))).toEqual(env.ENABLE_SENSITIVE_DATA ? [] : markers);
    expect(markers.filter((marker) => backend.text().includes(marker))).toEqual([]);
    for (const text of [panel, backend.text()]) expect(text).toMatch(/get_weather/);
    expect(backend.text()).toMatch(/(input_tokens|token_count\.prompt)","value":\{"intValue":"?11/);
  });

  test("a visitor gets the reply, and no instructions, tool result or tool form", async () => {
    const own = await startWith(framework, { files, args: ["--tracing", "--mode", "user"] });
    onTestFinished(() => own.close());
    const turn = await own.run("plain", "tools=1 tokens=2");
    expect(textOf(turn)).toBe("w0 w1 ");
    expect(JSON.stringify([turn, await own.json("/chat/entities/plain")])).not.toMatch(/Report the weather|tempC/);
    expect((await own.fetch("/api/entities/plain/tool-runs", { json: { name: "get_weather" } })).ok).toBe(false);
  });

  test.runIf(framework.companion)("without its companion it runs, and says what to install", async () => {
    const own = await startWith({ packages: framework.packages }, { files });
    onTestFinished(() => own.close());
    expect((await own.json("/chat/entities/plain")).warnings).toEqual([
      expect.stringContaining(`Run: npm install ${framework.companion}`),
    ]);
    const turn = await own.run("plain", "tokens=2");
    expect(textOf(turn)).toBe("w0 w1 ");
    expect(await own.json(`/api/traces/${turn.run.traceId}`)).toMatchObject({ outputTokens: 2 });
  });
});
