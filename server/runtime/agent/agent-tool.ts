import { plainSchema } from "../schema.ts";
import type { Agent } from "./agent.ts";
import { type Tool, tool, toToolName } from "./tool.ts";

export interface AgentToolOptions {
  name?: string;
  description?: string;
  needsApproval?: boolean;
}

const TASK = plainSchema<{ task: string }>(
  {
    type: "object",
    properties: { task: { type: "string", description: "What to do, with all the context that is needed" } },
    required: ["task"],
  },
  (value) => {
    const task = (value as { task?: unknown } | null)?.task;
    return typeof task === "string"
      ? { value: { task } }
      : { issues: [{ message: "expected a string", path: ["task"] }] };
  },
);

type Callable = Pick<Agent, "name" | "run"> & { options: Pick<Agent["options"], "description" | "output"> };

export function agentTool(agent: Callable, options: AgentToolOptions = {}): Tool {
  return tool({
    name: toToolName(agent.name),
    description: agent.options.description,
    ...options,
    input: TASK,
    runsAgent: true,
    async execute({ task }, { signal, reportUsage }) {
      const result = await agent.run(task, {
        signal,
        onEvent: (event) => event.type === "usage" && reportUsage(event.usage),
      });
      if (result.requests.length > 0 || result.pendingCalls.length > 0) {
        throw new Error(
          `"${agent.name}" paused on a tool call, which it cannot do inside another agent's tool. ` +
            "Pass needsApproval to asTool() instead, or join the agents in a workflow.",
        );
      }
      return agent.options.output ? result.value : result.text;
    },
  });
}
