// The same weather agent in each framework, as its users write it, on the scripted model.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Devui, type DevuiOptions, REPO, STAY_LOCAL } from "./devui.ts";
import type { Project } from "./project.ts";

export interface AgentVariant {
  /** The body of the tool, which has `city`. */
  execute?: string;
  /** Or the source of a function that tells. */
  needsApproval?: boolean | string;
  /** The OpenAI Agents SDK hides what a tool threw unless it is asked. */
  tellsErrors?: boolean;
}

export interface Framework {
  /** What its users install. `ai@ai7` installs this repository's `ai7` as `ai`. */
  packages: string[];
  /** The package that makes its spans. */
  companion?: string;
  source(variant?: AgentVariant): string;
}

export const FRAMEWORK_ENV = {
  OPENAI_API_KEY: "unused",
  // Under "test" the OpenAI Agents SDK switches its tracing off.
  NODE_ENV: "development",
  NODE_OPTIONS: STAY_LOCAL,
};

const WEATHER = "return { city, tempC: 21 };";

const aiSdkSource = ({ execute = WEATHER, needsApproval = false }: AgentVariant = {}) => `
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { ToolLoopAgent, tool } from "ai";
import { z } from "zod";
const model = createOpenAICompatible({ name: "local", baseURL: process.env.OPENAI_BASE_URL, includeUsage: true })("scripted");
const get_weather = tool({
  inputSchema: z.object({ city: z.string() }), needsApproval: ${needsApproval}, execute: async ({ city }) => { ${execute} },
});
export const agent = new ToolLoopAgent({ id: "weather", model, instructions: "Report the weather.", tools: { get_weather }, maxRetries: 0 });
`;

const openAiSource = ({ execute = WEATHER, needsApproval = false, tellsErrors = false }: AgentVariant = {}) => `
import { Agent, setOpenAIAPI, tool } from "@openai/agents";
import { z } from "zod";
setOpenAIAPI("chat_completions");
const getWeather = tool({
  name: "get_weather", description: "The weather now", parameters: z.object({ city: z.string() }),
  ${tellsErrors ? "errorFunction: (_context, error) => error.message," : ""}
  needsApproval: ${needsApproval}, execute: async ({ city }) => { ${execute} },
});
export const agent = new Agent({ name: "weather", model: "scripted", instructions: "Report the weather.", tools: [getWeather] });
`;

const langGraphSource = ({ execute = WEATHER, needsApproval = false }: AgentVariant = {}) => `
import { tool } from "@langchain/core/tools";
import { interrupt, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
const getWeather = tool(
  async ({ city }) => { if (${typeof needsApproval === "string" ? `await (${needsApproval})()` : needsApproval} && !interrupt({ city })) return "rejected"; ${execute} },
  { name: "get_weather", description: "The weather now", schema: z.object({ city: z.string() }) },
);
const model = new ChatOpenAI({ model: "scripted", maxRetries: 0 }).bindTools([getWeather]);
export const agent = new StateGraph(MessagesAnnotation)
  .addNode("think", async ({ messages }) => ({ messages: [await model.invoke([["system", "Report the weather."], ...messages])] }))
  .addNode("tools", new ToolNode([getWeather]))
  .addEdge(START, "think").addConditionalEdges("think", toolsCondition, ["tools", "__end__"]).addEdge("tools", "think")
  .compile({ name: "weather" });
`;

export const FRAMEWORKS: Record<string, Framework> = {
  "AI SDK 6": { packages: ["ai", "@ai-sdk/openai-compatible"], source: aiSdkSource },
  "AI SDK 7": { packages: ["ai@ai7", "@ai-sdk/openai-compatible"], companion: "@ai-sdk/otel", source: aiSdkSource },
  "OpenAI Agents SDK": {
    packages: ["@openai/agents"],
    companion: "@arizeai/openinference-instrumentation-openai-agents",
    source: openAiSource,
  },
  "LangGraph.js": {
    packages: ["@langchain/langgraph", "@langchain/core", "@langchain/openai"],
    companion: "@arizeai/openinference-instrumentation-langchain",
    source: langGraphSource,
  },
};

/** Gives a project zod, the framework and its companion from this repository's own packages. */
export function install(project: Project, { packages, companion }: Pick<Framework, "packages" | "companion">): void {
  for (const entry of ["zod", ...packages, ...(companion ? [companion] : [])]) {
    const [name, ours = name] = entry.split(/(?<=.)@/);
    const link = join(project.root, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(REPO, "node_modules", ours), link, "junction");
  }
}

/** Entities load on first use, so the packages are there in time. */
export async function startWith(
  framework: Pick<Framework, "packages" | "companion">,
  options: DevuiOptions,
): Promise<Devui> {
  const devui = await Devui.start({ ...options, env: { ...FRAMEWORK_ENV, ...options.env } });
  install(devui.project, framework);
  return devui;
}
