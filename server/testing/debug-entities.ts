// Entities for the debugger's tests. Their tools print a line each time they really run.
import type { Files } from "./project.ts";

const PRELUDE = `
import { Agent, executor, offlineModel, tool, WorkflowBuilder } from "agent-devui";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
const model = "openai-compatible/scripted";
const toolNamed = (name, more) =>
  tool({ name, input: z.object({ city: z.string() }), execute: ({ city }) => (console.log("ran", name, city), { city, tempC: 21 }), ...more });
`;

export const plainAgent = ({
  instructions = "Report the weather.",
  tool = "{}",
  agent = "",
} = {}): string => `${PRELUDE}
export const agent = new Agent({ name: "tester", instructions: ${JSON.stringify(instructions)}, model, tools: [toolNamed("get_weather", ${tool})], ${agent} });`;

/** Two agents side by side, of which \`slow\` ends last, then a question to a person. */
export const branchingWorkflow = ({ slow = "left", closing = "Signed" } = {}): string => `${PRELUDE}
const writer = new Agent({ name: "writer", model, tools: [toolNamed("get_weather")] });
const branch = (id) => executor({ id, async run(text, ctx) {
  if (id === "${slow}") await sleep(60);
  ctx.send(id + ": " + (await writer.run(text + (id === "left" ? " tokens=1" : " tokens=2"), ctx.agentOptions)).text);
} });
const [left, right] = [branch("left"), branch("right")];
const start = executor({ id: "start", input: z.string(), run: (text, ctx) => ctx.send(text) });
const sign = executor({
  id: "sign",
  run: (drafts, ctx) => { ctx.request({ drafts }, z.string()); },
  onAnswer: (name, { drafts }, ctx) => ctx.output("${closing} by " + name + ": " + drafts.join("| ")),
});
export const workflow = new WorkflowBuilder({ name: "branching", start }).addFanOut(start, [left, right]).addFanIn([left, right], sign).build();`;

export const DEBUG_ENTITIES: Files = {
  "plain.ts": plainAgent(),
  "guarded.ts": plainAgent({ tool: "{ needsApproval: true }" }),
  "branching.ts": branchingWorkflow(),
  "nested.ts": `${PRELUDE}
const inner = new Agent({ name: "inner", model, tools: [toolNamed("get_weather")] });
const outerModel = offlineModel(({ results }) => results.length ? "Heard: " + results.map(({ value }) => value).join("| ")
  : { calls: ["tools=1 tokens=1", "tools=1 tokens=2"].map((task) => ({ name: "inner", arguments: { task } })) }, { wordDelayMs: 0 });
export const agent = new Agent({ name: "outer", model: outerModel, tools: [inner.asTool()] });`,
};
