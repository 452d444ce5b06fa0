import { randomUUID } from "node:crypto";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import type { MemorySaver } from "@langchain/langgraph";
import { decode, encode } from "../../../protocol/codec.ts";
import { UNFINISHED } from "../../../protocol/history.ts";
import type { Json } from "../../../protocol/json.ts";
import type { DriverTurn } from "../driver.ts";
import type { Graph } from "./definition.ts";
import { type Messages, toLangChain } from "./messages.ts";

export type LangGraph = typeof import("@langchain/langgraph");

export type SavedThread = { id: string; memory?: Json };
type Memory = Pick<MemorySaver, "storage" | "writes">;

/**
 * Where a turn keeps its LangGraph state. A chat with a graph that has a checkpointer is one thread of it, so that
 * state besides messages lasts. Any other run has a thread of its own, in memory.
 */
export class Thread {
  readonly graph: Graph;
  readonly id: string;
  readonly #memory?: Memory;
  readonly #isLasting: boolean;

  constructor({ MemorySaver }: LangGraph, graph: Graph, conversationId: string | undefined, saved?: SavedThread) {
    this.#isLasting = typeof graph.checkpointer === "object" && conversationId !== undefined;
    this.id = saved?.id ?? conversationId ?? randomUUID();
    this.graph = this.#isLasting ? graph : Object.assign(graph.withConfig({}), { checkpointer: new MemorySaver() });
    if (this.graph.checkpointer instanceof MemorySaver) this.#memory = this.graph.checkpointer;
    if (!this.#memory || !saved?.memory) return;
    const { storage, writes } = decode(saved.memory) as Memory;
    Object.assign(this.#memory.storage, storage);
    Object.assign(this.#memory.writes, writes);
  }

  get config() {
    // Checkpoints that nobody can read later are written only when the run stops.
    return { configurable: { thread_id: this.id }, ...(!this.#isLasting && { durability: "exit" as const }) };
  }

  /** What the thread does not hold yet: all of the conversation after a restart, else only what is new. */
  async unheard(lc: Messages, { history, input }: DriverTurn): Promise<BaseMessage[]> {
    const fresh = input?.kind === "messages" ? input.messages : [];
    const held: BaseMessage[] = (this.#isLasting && (await this.graph.getState(this.config)).values.messages) || [];
    if (held.length === 0) return [...history, ...fresh].flatMap((message) => toLangChain(lc, message));
    // A run that was stopped may have left calls open, which providers refuse.
    const results = ((held.at(-1) as AIMessage).tool_calls ?? []).map(
      ({ id = "" }) => new lc.ToolMessage({ tool_call_id: id, content: `Error: ${UNFINISHED}` }),
    );
    return [...results, ...fresh.flatMap((message) => toLangChain(lc, message))];
  }

  /** A thread in memory is copied, so that a pause outlasts the process. */
  save(): SavedThread {
    if (!this.#memory) return { id: this.id };
    const { storage, writes } = this.#memory;
    const own = Object.entries(writes).filter(([key]) => JSON.parse(key)[0] === this.id);
    return {
      id: this.id,
      memory: encode({ storage: { [this.id]: storage[this.id] }, writes: Object.fromEntries(own) }),
    };
  }
}
