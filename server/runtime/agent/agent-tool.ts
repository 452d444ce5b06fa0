import type { Schema } from "../schema.ts";
import type { Agent } from "./agent.ts";
import { type Tool, tool } from "./tool.ts";

export interface AgentToolOptions {
  name?: string;
  description?: string;
  needsApproval?: boolean;
}

// Written out, so that the runtime needs no schema library.
const TASK = {
  "~standard": {
    version: 1,
    vendor: "agent-devui",
    validate(value: unknown) {
      const task = (value as { task?: unknown } | null)?.task;
      return typeof task === "string"
        ? { value: { task } }
        : { issues: [{ message: "expected a string", path: ["task"] }] };
    },
    jsonSchema: {
      input: () => ({
        type: "object",
        properties: { task: { type: "string", description: "What to do, with all the context that is needed" } },
        required: ["task"],
      }),
    },
  },
} as Schema<{ task: string }>;

export function agentTool(agent: Agent, options: AgentToolOptions = {}): Tool {
  return tool({
    name: agent.name.replace(/[^\w-]+/g, "_").slice(0, 64),
    description: agent.options.description,
    ...options,
    input: TASK,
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
