import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { Agent, checkRecording, offlineModel } from "../../index.ts";
import { startCollector } from "../../testing/collector.ts";
import { branchingWorkflow, DEBUG_ENTITIES, plainAgent } from "../../testing/debug-entities.ts";
import { CLI, cleanEnv, Devui, REPO } from "../../testing/devui.ts";
import { rowsOf } from "../../testing/live-client.ts";

// Every command here runs beside a server that holds the same data folder.
let devui: Devui;
beforeAll(async () => {
  devui = await Devui.start({ files: DEBUG_ENTITIES });
});
afterAll(() => devui.close());

const cli = (args, env = {}, cwd = devui.project.root) =>
  new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd, env: { ...cleanEnv(), ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
const run = (...args) => cli(["run", ...args], { OPENAI_BASE_URL: devui.model.url });
const pathOf = (name) => join(devui.project.dir, name);

describe("devui run", () => {
  it("streams the answer, prints the spans, and stores the run where the server finds it", async () => {
    const before = await devui.run("plain", "tools=1");
    const { code, stdout, stderr } = await run("agents/plain.ts", "tools=1 tokens=3");
    expect([code, stdout]).toEqual([0, "w0 w1 w2 \n"]);
    expect(stderr).toMatch(/^invoke_agent tester .*\n {2}chat scripted .*11 in, 1 out\n {2}execute_tool get_weather /m);
    const after = await devui.run("plain", "tools=1");

    const runs = JSON.parse((await cli(["traces", "--json", "--limit", "3"])).stdout);
    expect(runs.map(({ id }) => id)).toEqual([after.run.id, expect.any(String), before.run.id]);
    for (const { traceId } of runs) expect(await rowsOf(devui, traceId)).toHaveLength(4);
    expect((await devui.until(await devui.json(`/api/runs/${runs[1].id}/replay`, {}))).run.status).toBe("completed");
  });

  it("forwards the run to OTLP_ENDPOINT, without its content", async () => {
    const backend = await startCollector();
    const env = {
      OPENAI_BASE_URL: devui.model.url,
      OTLP_ENDPOINT: backend.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    };
    expect(await cli(["run", "plain", "SECRET tools=1 tokens=1"], env)).toMatchObject({ code: 0, stdout: "w0 \n" });
    expect(backend.text(/traces/)).toContain("execute_tool get_weather");
    expect(backend.text(/metrics/)).toContain("gen_ai.client.token.usage");
    expect(backend.text()).not.toMatch(/SECRET|Lisbon/);
  });

  it("takes answers from flags, and without one leaves the run paused for the DevUI", async () => {
    const answered = JSON.parse((await run("branching", "hi", "--answer", "Ada", "--json")).stdout);
    expect(answered.output.at(-1)).toMatch(/^Signed by Ada/);

    const { code, stdout } = await run("guarded", "tools=1", "--json");
    const { run: paused, waitingFor } = JSON.parse(stdout);
    expect([code, paused.status]).toEqual([2, "paused"]);
    await devui.json(`/chat/runs/${paused.id}/answers`, { answers: { [waitingFor[0].id]: true } });
    expect((await devui.until(paused)).run.status).toBe("completed");
  });

  it("says what is wrong, and exits non-zero", async () => {
    expect(await run("nobody", "hi")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("one of: branching, guarded"),
    });
    expect(await run("plain", "status=400")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/failed.*scripted 400/),
    });
  });
});

describe("stored runs", () => {
  beforeAll(async () => {
    devui.project.write({
      "broken.ts": plainAgent({ tool: `{ execute() { throw new RangeError("No such \\u001b[2Jcity"); } }` }),
    });
    await devui.run("broken", "tools=1");
    await devui.run("plain", "hi");
  });

  it("are listed and shown by devui traces, with the line that threw and no control characters", async () => {
    const [, row] = (await cli(["traces", "--failed"])).stdout.split("\n");
    expect(row).toMatch(/broken +completed with errors/);
    const { stdout } = await cli(["traces", row.slice(0, 8)]);
    expect(stdout).toMatch(/RangeError: No such \uFFFD\[2Jcity\n +at .*broken\.ts:\d+/);
    expect((await cli(["traces", "ffffffff"])).stderr).toContain('no run or trace "ffffffff"');
    expect((await cli(["traces", "--data-dir", "nowhere"])).stderr).toContain("give its --data-dir");
  });

  it("are read by an MCP client", async () => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd: devui.project.root }),
    );
    onTestFinished(() => client.close());
    const call = async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);

    expect((await client.listTools()).tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual([
      true,
      true,
      true,
    ]);
    expect(await call("list_runs", { limit: 1 })).toMatchObject([{ entityId: "plain" }]);
    const { causes } = await call("get_run", { run: "failed" });
    expect(causes).toMatchObject([{ name: "execute_tool get_weather" }]);
    expect(await call("get_span", { run: "failed", spanId: causes[0].spanId })).toMatchObject({
      input: { city: "Lisbon" },
    });
    expect(await client.callTool({ name: "get_run", arguments: { run: "nothing" } })).toMatchObject({ isError: true });
  });
});

describe("devui test", () => {
  /** An entity in a folder of its own, with one saved run. */
  async function saved(id, source, input, ...flags) {
    devui.project.write({ [`${id}/index.ts`]: source });
    expect(await run(id, input, "--save", "My case", ...flags)).toMatchObject({
      stderr: expect.stringContaining("Saved"),
    });
    return {
      file: pathOf(`${id}/my-case.recording.json`),
      test: (...flags) => cli(["test", `agents/${id}`, ...flags]),
    };
  }

  it("passes the samples' recordings, with tools recorded and real", async () => {
    for (const tools of ["recorded", "real"]) {
      const { stdout } = await cli(["test", "agents", "--tools", tools], {}, REPO);
      expect(stdout).toMatch(/\n[1-9]\d* passed, 0 failed\n$/);
    }
  }, 90_000);

  it("passes without a model, prints a diff when the code changes, reports to JUnit, and updates", async () => {
    const { test } = await saved("one", plainAgent(), "tools=2");
    expect(await test()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n1 passed, 0 failed\n$/),
      stderr: "",
    });

    devui.project.write({ "one/index.ts": plainAgent({ instructions: "Be <brief>." }) });
    const { code, stdout } = await test("--junit", "out/junit.xml");
    expect(code).toBe(1);
    expect(stdout).toContain(
      "  The model call tester differs\n    instructions:\n      - Report the weather.\n      + Be <brief>.\n\n0 passed, 1 failed\n",
    );
    expect(readFileSync(join(devui.project.root, "out/junit.xml"), "utf8")).toMatch(
      /failures="1"[\s\S]*Be &#60;brief&#62;/,
    );

    expect((await test("--update")).stdout).toContain("1 updated\n1 passed, 0 failed");
    expect((await test()).code).toBe(0);
  });

  it("checks a workflow's route and output, and calls that are no longer made", async () => {
    const { test } = await saved("flow", branchingWorkflow(), "tools=1", "--answer", "Ada");
    devui.project.write({ "flow/index.ts": branchingWorkflow({ slow: "right" }) });
    expect((await test()).code).toBe(0);
    devui.project.write({ "flow/index.ts": branchingWorkflow({ closing: "Sealed" }) });
    expect((await test()).stdout).toMatch(/The output differs[\s\S]*- Signed by Ada.*\n +\+ Sealed by Ada/);
    devui.project.write({
      "flow/index.ts": branchingWorkflow().replace(/\.addFanOut.*\.build/, ".addChain([start, left]).build"),
    });
    expect((await test()).stdout).toMatch(
      /model call right\/writer was not made[\s\S]*The route differs[\s\S]*- left, right/,
    );
  });

  it("ignores times and ids, and whatever else is masked", async () => {
    const tool =
      "{ execute: () => ({ at: new Date(), id: crypto.randomUUID(), luck: Math.random(), note: 'n' + process.pid }) }";
    const { file, test } = await saved("varying", plainAgent({ tool }), "tools=1", "--tools", "real");
    expect((await test()).stdout.match(/(?<=- +")\w+/g)).toEqual(["luck", "note"]);
    writeFileSync(file, readFileSync(file, "utf8").replace('"@uuid"', '"@uuid", "luck", "/n\\\\d+/"'));
    expect((await test()).code).toBe(0);
  });

  it("keeps keys out of the file, and still passes", async () => {
    devui.project.write({ "keyed/.env": "SHOP_API_KEY=correct-horse-battery" });
    const source = plainAgent().replace('"Report the weather."', '"Use " + process.env.SHOP_API_KEY');
    const { file, test } = await saved("keyed", source, "My key is sk-abcdefghijklmnopqrstuvwx");
    expect(readFileSync(file, "utf8")).not.toMatch(/correct-horse|sk-abc/);
    expect((await test()).code).toBe(0);
  });

  it("reads a file that an editor saved again, and refuses a damaged or newer one", async () => {
    const { file, test } = await saved("edited", DEBUG_ENTITIES["guarded.ts"], "tools=1", "--answer", "yes");
    const text = readFileSync(file, "utf8");
    const isRecord = (value) => value?.constructor === Object;
    const reversed = JSON.stringify(
      JSON.parse(text, (_, value) => (isRecord(value) ? Object.fromEntries(Object.entries(value).reverse()) : value)),
      null,
      "\t",
    );
    const copies = {
      bom: `\uFEFF${reversed.replaceAll("\n", "\r\n")}`,
      wide: Buffer.from(`\uFEFF${text}`, "utf16le"),
      cut: text.slice(0, 200),
      field: text.replace('"kind": "tool"', '"kind": "tool", "rseult": 1'),
      newer: text.replace('"devuiRecording": 1', '"devuiRecording": 2'),
      orphan: text.replace('"entity": "edited"', '"entity": "gone"'),
    };
    for (const [name, content] of Object.entries(copies))
      devui.project.write({ [`edited/${name}.recording.json`]: content });
    const { stdout } = await test("--update");
    expect(stdout).toMatch(/cut.*\n.*damaged.*JSON.*\n.*field.*\n.*calls\.1.*rseult/);
    expect(stdout).toMatch(/newer agent-devui \(format 2\)[\s\S]*no entity "gone"[\s\S]*\n\n3 passed, 4 failed/);
    expect(readFileSync(pathOf("edited/cut.recording.json"), "utf8")).toBe(copies.cut);
  });

  it("gives up on a replay that never ends, and goes on", async () => {
    const { test } = await saved("stuck", plainAgent(), "tools=1");
    devui.project.write({ "stuck/index.ts": plainAgent({ tool: "{ execute() { for (;;); } }" }) });
    expect((await test("--tools", "real", "--timeout", "1")).stdout).toMatch(
      /did not end within 1 s\.\n\n0 passed, 1 failed/,
    );
  });

  it("is the same check when imported, for a file or a live agent", async () => {
    const source = `import { Agent, offlineModel } from "agent-devui"; export const agent = new Agent({ name: "echo", model: offlineModel(() => "Hello") });`;
    const { file } = await saved("live", source, "hi");
    const model = offlineModel(() => expect.unreachable());
    await checkRecording(file);
    await checkRecording(file, { entity: new Agent({ name: "echo", model }) });
    await expect(
      checkRecording(file, { entity: new Agent({ name: "echo", instructions: "New", model }) }),
    ).rejects.toThrow("+ New");
  });

  it("is saved from the server, which does not replace a file unasked", async () => {
    const { run } = await devui.run("plain", "tools=1");
    const save = (body) => devui.json(`/api/runs/${run.id}/test`, body);
    expect(await save({ name: "../Rainy day" })).toEqual({ file: pathOf("plain.rainy-day.recording.json") });
    await expect(save({ name: "rainy day" })).rejects.toThrow(/409.*exists/);
    await checkRecording((await save({ name: "rainy day", overwrite: true })).file);
  });
});
