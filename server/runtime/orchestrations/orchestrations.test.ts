import { describe, expect, it } from "vitest";
import { call, replies, say } from "../../testing/replies.ts";
import { toToolName } from "../agent/tool.ts";
import {
  Agent,
  agentExecutor,
  concurrent,
  executor,
  groupChat,
  handoff,
  magentic,
  sequential,
  textOf,
  WorkflowBuilder,
} from "../index.ts";

const agent = (name, ...script) =>
  new Agent({ name, model: replies(...script.map((reply) => (typeof reply === "string" ? say(reply) : reply))) });
const heardBy = ({ options }, request = -1) =>
  options.model.requests.at(request).prompt.map(({ role, content }) => `${role}> ${content[0].text}`);
const answer = (team, { checkpoints, requests }, value) =>
  team.resume(checkpoints, { answers: { [requests[0].id]: value } });
async function customEvents(team) {
  const events = [];
  const result = await team.run("task", { onEvent: (event) => event.type === "custom" && events.push(event.data) });
  return { ...result, events };
}

describe("sequential", () => {
  it.each([
    ["full", ["user> task", "user> a: one"]],
    ["last_agent", ["user> a: one"]],
  ])("passes on the %s context and outputs the last response", async (context, heard) => {
    const participants = [agent("a", "one"), agent("b", "two")];
    const { outputs, usage } = await sequential({ participants, context }).run("task");
    expect([outputs.map(({ text }) => text), usage.outputTokens]).toEqual([["two"], 10]);
    expect(heardBy(participants[1])).toEqual(heard);
  });

  it("makes an agent try again until a person approves", async () => {
    const a = agent("a", "draft", "better");
    const team = sequential({ participants: [a], review: true });
    const second = await answer(team, await team.run("task"), "shorter");
    expect(heardBy(a)).toEqual(["user> task", "assistant> draft", "user> shorter"]);
    expect((await answer(team, second, "")).outputs[0].text).toBe("better");
  });

  it("refuses no participants, and the same one twice", () => {
    expect(() => sequential({ participants: [] })).toThrow("at least one");
    expect(() => sequential({ participants: [agent("a", ""), agent("a", "")] })).toThrow('named "a"');
  });
});

it("concurrent gathers the replies in the participants' order", async () => {
  const participants = [agent("a", "a long and slow reply"), agent("b", "quick")];
  expect((await concurrent({ participants }).run("task")).outputs[0].map(textOf)).toEqual([
    "a long and slow reply",
    "quick",
  ]);
  const aggregate = (responses) => responses.map(({ executorId }) => executorId).join();
  expect((await concurrent({ participants, aggregate }).run("task")).outputs).toEqual(["a,b"]);
});

describe("handoff", () => {
  it("passes the conversation without tool calls, then asks the user until they say nothing", async () => {
    const [a, b] = [agent("a", [call("handoff_to_b")]), agent("b", "first", "second")];
    const team = handoff({ participants: [a, b], start: a });
    const first = await customEvents(team);
    expect(first.events).toEqual([{ source: "a", target: "b" }]);
    expect(a.options.model.requests).toHaveLength(1);
    const second = await answer(team, first, "more");
    expect(heardBy(b)).toEqual(["user> task", "assistant> first", "user> more"]);
    expect((await answer(team, second, "")).status).toBe("completed");
  });

  it("carries on alone up to a limit, or until a condition holds", async () => {
    const a = agent("a", "working");
    const options = { participants: [a], start: a, afterReply: "continue", maxAutonomousTurns: 3 };
    expect(await handoff(options).run("task")).toMatchObject({ status: "paused", outputs: { length: 3 } });
    const until = (conversation) => conversation.length >= 4;
    expect(await handoff({ ...options, until }).run("task")).toMatchObject({
      status: "completed",
      outputs: { length: 2 },
    });
  });
});

describe("groupChat", () => {
  it("lets each speaker hear everything once", async () => {
    const participants = [agent("a", "a1", "a2"), agent("b", "b1")];
    const selectSpeaker = ({ round, participants }) => participants[round % 2];
    const { events, state } = await customEvents(groupChat({ participants, selectSpeaker, maxRounds: 3 }));
    expect(events.map((event) => event.participant_name)).toEqual(["a", "b", "a"]);
    expect(heardBy(participants[0])).toEqual(["user> task", "assistant> a1", "user> b: b1"]);
    expect(state.conversation.map(textOf)).toEqual(["task", "a1", "b1", "a2"]);
  });

  it("can be chaired by an agent, and fails on an unknown speaker", async () => {
    const participants = [agent("a", "a1")];
    const chair = agent("chair", '```json\n{"next_speaker":"a"}\n```', '{"terminate":true,"final_message":"Agreed"}');
    expect((await groupChat({ participants, selectSpeaker: chair }).run("task")).outputs).toEqual(["Agreed"]);
    await expect(groupChat({ participants, selectSpeaker: () => "z" }).run("task")).rejects.toThrow('"z" was chosen');
  });
});

describe("magentic", () => {
  const ledger = ({ done = false, progress = true }) =>
    JSON.stringify({
      is_request_satisfied: { answer: done },
      is_in_loop: { answer: false },
      is_progress_being_made: { answer: progress },
      next_speaker: { answer: "a" },
      instruction_or_question: { answer: "dig" },
    });

  it("plans again after a stall, with participants that have forgotten", async () => {
    const a = agent("a", "nothing", "found it");
    const script = [
      "facts",
      "plan 1",
      ledger({}),
      ledger({ progress: false }),
      "facts",
      "plan 2",
      ledger({}),
      ledger({ done: true }),
      "42",
    ];
    const { outputs, events } = await customEvents(
      magentic({ participants: [a], manager: agent("m", ...script), maxStalls: 0 }),
    );
    expect(outputs).toEqual(["42"]);
    expect(events.flatMap(({ plan }) => plan ?? [])).toEqual(["plan 1", "plan 2"]);
    expect(heardBy(a)).toEqual(["user> task", expect.stringContaining("plan 2"), "user> m: dig"]);
  });

  it("has its plan reviewed, and ends at the round limit", async () => {
    const manager = agent("m", "facts", "plan 1", "plan 2", ledger({}));
    const team = magentic({ participants: [agent("a", "ok")], manager, reviewPlan: true, maxRounds: 2 });
    const revised = await answer(team, await team.run("task"), "cheaper");
    expect(revised.requests[0].data).toEqual({ plan: "plan 2" });
    expect((await answer(team, revised, "")).outputs).toEqual(["The team did not finish in 2 rounds."]);
  });

  it("gives up on a manager that never writes a ledger", async () => {
    await expect(magentic({ participants: [agent("a", "")], manager: agent("m", "hm") }).run("task")).rejects.toThrow(
      "keeps planning",
    );
  });
});

it.each([
  ["full", ["user> task", "user> a: one", "user> b: two"]],
  ["last_agent", ["user> a: one", "user> b: two"]],
])("an agent after a fan-in hears the %s context of each branch, once", async (context, heard) => {
  const start = executor({ id: "start", run: (text, ctx) => ctx.send(text) });
  const [a, b, judge] = [agent("a", "one"), agent("b", "two"), agent("judge", "both")];
  const builder = new WorkflowBuilder({ start }).addFanOut(start, [a, b]);
  await builder.addFanIn([a, b], agentExecutor(judge, { context })).build().run("task");
  expect(heardBy(judge)).toEqual(heard);
});

it("a speaker who is chosen twice in a row, in any letter case, is not left to follow its own words", async () => {
  const a = agent("a", "one", "two");
  const selectSpeaker = agent("chair", '{"terminate": false, "next_speaker": "A"}');
  const { state } = await groupChat({ participants: [a], selectSpeaker, maxRounds: 2 }).run("task");
  expect(heardBy(a)).toEqual(["user> task", "assistant> one", "user> Go on."]);
  expect(state.conversation.map(textOf)).toEqual(["task", "one", "two"]);
});

it("lets a chat go on past maxIterations, and still stops agents that hand off for ever", async () => {
  const desk = agent("desk", ...Array(9).fill("Go on"));
  const chat = handoff({ participants: [desk], start: desk, maxIterations: 3 });
  let result = await chat.run("hi");
  for (let turn = 0; turn < 8; turn++) result = await answer(chat, result, "more");
  expect(result.status).toBe("paused");

  const ping = agent("ping", "Yes?", ...Array(9).fill([call("handoff_to_pong", {})]));
  const pong = agent("pong", ...Array(9).fill([call("handoff_to_ping", {})]));
  const loop = handoff({ participants: [ping, pong], start: ping, maxIterations: 3 });
  await expect(answer(loop, await loop.run("hi"), "more")).rejects.toThrow("after 3 supersteps");
});

it("hands off between agents whose names have no Latin letter", async () => {
  const [sales, support] = [agent("営業", "sales"), agent("支援", "support")];
  const desk = agent("受付", [call(toToolName("handoff_to_支援"), {})]);
  const { outputs } = await handoff({ participants: [desk, sales, support], start: desk }).run("hi");
  expect(outputs).toMatchObject([{ executorId: "支援", text: "support" }]);
});
