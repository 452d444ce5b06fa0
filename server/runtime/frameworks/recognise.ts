// Tells frameworks apart by shape, so that nothing of theirs, and no driver, loads for those who do not use them.
import type { Message } from "../../protocol/message.ts";
import type { Driver } from "./driver.ts";

export interface Recognised {
  framework: string;
  name?: string;
  /** Its input is a value, not chat messages. */
  takesValue?: boolean;
  load(): Promise<Driver>;
}

export const FOREIGN_KINDS =
  "an AI SDK ToolLoopAgent, an Agent of the OpenAI Agents SDK, a compiled LangGraph.js graph, or a function";

/** What another framework's agent looks like to the type checker. */
export type Foreign =
  | { readonly version: `agent-v${number}`; stream: unknown }
  | { handoffs: unknown; getAllTools: unknown }
  | ForeignGraph
  | AgentFunction;

/** A graph, or one of LangChain's agents, which holds one. */
export type ForeignGraph = { lg_is_pregel: boolean } | { graph: { lg_is_pregel: boolean } };

export type AgentFunction = (text: string, context: FunctionContext) => unknown;

export interface FunctionContext {
  /** The whole conversation, ending with what is new. */
  messages: Message[];
  /** The conversation before this turn. */
  history: Message[];
  conversationId?: string;
  /** Aborts when the run is stopped. */
  signal: AbortSignal;
}

// biome-ignore lint/suspicious/noExplicitAny: it could be anything
export function recognise(entity: any): Recognised | undefined {
  const graph = entity?.lg_is_pregel ? entity : entity?.graph;
  if (graph?.lg_is_pregel) {
    const takesValue = !("messages" in (graph.builder?._inputDefinition ?? {}));
    return {
      framework: "LangGraph.js",
      name: graph.name === "LangGraph" ? undefined : graph.name,
      takesValue,
      load: async () => (await import("./langgraph/driver.ts")).driveGraph(graph, takesValue),
    };
  }
  if (typeof entity?.getAllTools === "function" && Array.isArray(entity.handoffs)) {
    return {
      framework: "OpenAI Agents SDK",
      name: entity.name,
      load: async () => (await import("./openai-agents/driver.ts")).driveOpenAiAgent(entity),
    };
  }
  // AI SDK 5 has no `version`. Its driver refuses it by name.
  if (
    typeof entity?.stream === "function" &&
    (/^agent-v/.test(entity.version) || (entity.settings && entity.generate))
  ) {
    return {
      framework: "AI SDK",
      name: entity.id,
      load: async () => (await import("./ai-sdk.ts")).driveAiSdkAgent(entity),
    };
  }
  if (typeof entity === "function" && !/^class\b/.test(String(entity))) {
    return {
      framework: "Function",
      // An export without a name of its own is called after the export, or after its file by the bundler.
      name: /^(agent|workflow|default|.*_default)?$/.test(entity.name) ? undefined : entity.name,
      load: async () => (await import("./function.ts")).driveFunction(entity),
    };
  }
  return undefined;
}
