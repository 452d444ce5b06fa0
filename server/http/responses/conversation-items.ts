import { Refusal } from "../../protocol/failure.ts";
import { newId } from "../../runs/ids.ts";
import type { StoredMessage } from "../../store/conversations.ts";
import type { Services } from "../services.ts";
import { lensOf } from "../visitor.ts";
import { CheckpointItems, isCheckpointItem } from "./checkpoint-items.ts";
import { spanData } from "./extensions.ts";
import { readItems } from "./input.ts";
import { itemIdOf, itemsOf, messageIdOf } from "./items.ts";
import { pageOf } from "./list.ts";
import type { InputItem } from "./request.ts";
import type { Item } from "./shapes.ts";

const MAX_TRACED_RUNS = 100;
const MAX_SPAN_CHARS = 1_000_000;

interface ItemsQuery {
  after?: string;
  limit: number;
  order: "asc" | "desc";
}

/** One conversation as items: the history that its next run gets, then its checkpoints. */
export class ConversationItems {
  readonly #checkpoints?: CheckpointItems;

  constructor(
    private readonly id: string,
    private readonly services: Services,
    private readonly visitor?: string,
  ) {
    if (!visitor) this.#checkpoints = new CheckpointItems(id, services.store);
  }

  list(query: ItemsQuery) {
    const page = pageOf(this.#items(query), query);
    return this.visitor ? page : { ...page, metadata: query.after ? { traces: [] } : this.#spans() };
  }

  get(itemId: string): Item {
    if (this.#checkpoints && isCheckpointItem(itemId)) return this.#checkpoints.get(itemId);
    return this.#find(itemId).item;
  }

  add(items: InputItem[]): Item[] {
    const { store } = this.services;
    const { messages, answers, outputs } = readItems(items, "items", this.visitor);
    if (answers.size + outputs.size > 0) {
      const message = "items: send answers, and outputs of earlier calls, to POST /v1/responses.";
      throw new Refusal(400, "invalid_request", message, "items");
    }
    this.#requireIdle();
    const stored = store.transaction(() => store.conversations.addMessages(this.id, newId(), messages));
    return stored.flatMap((entry) => this.#present(entry));
  }

  delete(itemId: string): void {
    if (this.#checkpoints && isCheckpointItem(itemId)) {
      this.#checkpoints.delete(itemId);
      return;
    }
    const { id, message } = this.#find(itemId).stored;
    this.#requireIdle();
    const parts = message.parts.filter((part) => itemIdOf(id, part) !== itemId);
    this.services.store.conversations.replaceMessage(this.id, id, { ...message, parts });
  }

  #present({ id, message }: StoredMessage): Item[] {
    return itemsOf(id, lensOf({ visitor: this.visitor }).message(message));
  }

  *#items(query: ItemsQuery): Generator<Item> {
    const { after, order } = query;
    const isAtCheckpoint = after !== undefined && isCheckpointItem(after);
    const messages = this.#messageItems(isAtCheckpoint ? { ...query, after: undefined } : query);
    const checkpoints = this.#checkpoints?.list(order, isAtCheckpoint ? after : undefined) ?? [];
    if (order === "asc" && !isAtCheckpoint) yield* messages;
    if (order === "asc" || isAtCheckpoint || after === undefined) yield* checkpoints;
    if (order === "desc") yield* messages;
  }

  /** From the message that holds `after`, read a page's worth at a time. */
  *#messageItems({ after, order, limit }: ItemsQuery): Generator<Item> {
    const { conversations } = this.services.store;
    let from = after && messageIdOf(after);
    do {
      const batch = conversations.messages(this.id, { from, order, limit: limit + 3 });
      from = batch.length === limit + 3 ? batch.pop()?.id : undefined;
      for (const stored of batch) yield* order === "asc" ? this.#present(stored) : this.#present(stored).reverse();
    } while (from);
  }

  #find(itemId: string): { stored: StoredMessage; item: Item } {
    const [stored] = this.services.store.conversations.messages(this.id, {
      from: messageIdOf(itemId),
      order: "asc",
      limit: 1,
    });
    const item = stored && this.#present(stored).find(({ id }) => id === itemId);
    if (item) return { stored, item };
    throw new Refusal(404, "item_not_found", `There is no item "${itemId}" in this conversation.`);
  }

  /** An unfinished run will write its part of the history again. */
  #requireIdle(): void {
    if (this.services.store.runs.unfinished(this.id).length === 0) return;
    const message = "A run in this conversation is in progress or waits for an answer. Change its items afterwards.";
    throw new Refusal(409, "conversation_busy", message);
  }

  /** Those of all its runs, oldest first. Each prompt repeats the history, so a long conversation gives its latest. */
  #spans() {
    const { runs, traces } = this.services.store;
    const { items, hasMore } = runs.list(this.id, { limit: MAX_TRACED_RUNS });
    const byRun: ReturnType<typeof spanData>[][] = [];
    let chars = 0;
    for (const { id, traceId = "", entityId } of items) {
      byRun.unshift([]);
      for (const { span } of traces.details(traceId, { runId: id })) {
        if (chars > MAX_SPAN_CHARS) return { traces: byRun.flat(), traces_truncated: true };
        const data = spanData(span, { response_id: `resp_${id}`, entity_id: entityId });
        chars += JSON.stringify(data).length;
        byRun[0].push(data);
      }
    }
    return { traces: byRun.flat(), traces_truncated: hasMore };
  }
}
