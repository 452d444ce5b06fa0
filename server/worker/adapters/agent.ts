import { randomUUID } from "node:crypto";
import type { Agent } from "../../runtime/agent/agent.ts";
import { resolveTools } from "../../runtime/agent/tool-source.ts";
import type { Adapter } from "./adapter.ts";

type Decisions = Record<string, boolean>;

export function adaptAgent(agent: Agent): Adapter {
  return {
    info: agent.describe(),
    telemetry: agent.options.telemetry,
    listTools: async () => resolveTools(agent.name, agent.options.tools ?? []),
    async run({ input, history, answers, checkpoints, conversationId }, { signal, emit, saveCheckpoint }) {
      // The history holds all of an agent's state, except decisions on a round that still waits for others.
      const decisions = { ...(checkpoints?.at(-1)?.body as Decisions), ...(answers as Decisions) };
      const messages = input?.kind === "messages" ? input.messages : [];
      const result = await agent.run(messages, { history, answers: decisions, conversationId, signal, onEvent: emit });

      if (result.requests.length > 0) {
        saveCheckpoint({ id: randomUUID(), superstep: 0, body: result.messages.length === 0 ? decisions : {} });
        return "paused";
      }
      // An answer that does not fit the output schema throws here, and so fails the run.
      if (result.pendingCalls.length === 0) void result.value;
      return "completed";
    },
  };
}
