import { randomUUID } from "node:crypto";
import { type AgentEvent, isDelta } from "../../protocol/events.ts";
import type { Message } from "../../protocol/message.ts";
import { eventsOf } from "../../protocol/run-view.ts";

/** Remembers what a run streamed, because middleware may afterwards return something else. */
export class Transcript {
  #words = "";
  readonly #others: string[] = [];

  add(event: AgentEvent): void {
    if (isDelta(event)) this.#words += event.text;
    else if (event.type === "tool_call") this.#others.push(event.id + event.name + event.arguments);
    else if (event.type === "tool_result") this.#others.push(event.id + event.output);
    else if (event.type === "file") this.#others.push(event.data ?? event.url ?? "");
  }

  /** The events that bring a listener from what was streamed to `messages`. */
  corrections(messages: Message[]): AgentEvent[] {
    const events = eventsOf(messages, randomUUID());
    const final = new Transcript();
    for (const event of events) final.add(event);
    if (!this.#words && this.#others.length === 0) return events;
    // Parallel results stream in the order in which they finish.
    const isSame = final.#words === this.#words && final.#others.sort().join() === this.#others.sort().join();
    return isSame ? [] : [{ type: "reply_replaced", messages }];
  }
}
