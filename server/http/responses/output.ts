import type { Item } from "./shapes.ts";

/** Gets each stream event at once, and must not keep it: items change as the run goes on. */
export type Emit = (event: { type: string } & Record<string, unknown>) => void;

export type ItemFields = Pick<Item, "type"> & Partial<Item>;

/** An item and its place in the stream. */
export interface Slot {
  item: Item;
  index: number;
}

export interface TextSlot extends Slot {
  part: { type: "output_text" | "reasoning_text"; text: string };
}

/** The items of a Response. Each change emits the events with which an OpenAI client makes the same change. */
export class Output {
  readonly #slots = new Set<Slot>();
  #count = 0;
  /** The newest item, which DevUI extension events point at. */
  last?: Slot;

  constructor(
    private readonly responseId: string,
    private readonly emit: Emit,
  ) {}

  get items(): Item[] {
    return Array.from(this.#slots, ({ item }) => item);
  }

  open(prefix: string, fields: ItemFields): Slot {
    const index = this.#count++;
    const item: Item = { id: `${this.responseId.replace("resp", prefix)}_${index}`, status: "in_progress", ...fields };
    this.last = { item, index };
    this.#slots.add(this.last);
    this.emit({ type: "response.output_item.added", output_index: index, item });
    return this.last;
  }

  close({ item, index }: Slot, fields?: Partial<Item>): void {
    Object.assign(item, { status: "completed" }, fields);
    this.emit({ type: "response.output_item.done", output_index: index, item });
  }

  /** An item that is whole from the start. */
  add(prefix: string, fields: ItemFields): Slot {
    const slot = this.open(prefix, { status: "completed", ...fields });
    this.close(slot, fields);
    return slot;
  }

  addCall(fields: { id?: string; call_id: string; name: string }, args: string): Slot {
    const slot = this.open("fc", { type: "function_call", ...fields, arguments: "" });
    this.#emitAt(slot, "function_call_arguments.delta", { delta: args });
    this.#emitAt(slot, "function_call_arguments.done", { name: fields.name, arguments: args });
    this.close(slot, { arguments: args });
    return slot;
  }

  openText(type: TextSlot["part"]["type"], fields?: Partial<Item>): TextSlot {
    const content: object[] = [];
    const isSpoken = type === "output_text";
    const slot = isSpoken
      ? this.open("msg", { type: "message", role: "assistant", content, ...fields })
      : this.open("rs", { type: "reasoning", summary: [], content, ...fields });
    const part = { type, text: "", ...(isSpoken && { annotations: [] }) };
    content.push(part);
    this.#emitAt(slot, "content_part.added", { content_index: 0, part });
    return Object.assign(slot, { part });
  }

  /** Runs once per token, so it builds its event in one piece. */
  extendText({ item, index, part }: TextSlot, delta: string): void {
    part.text += delta;
    const type = part.type === "output_text" ? "response.output_text.delta" : "response.reasoning_text.delta";
    this.emit({
      type,
      item_id: item.id,
      output_index: index,
      content_index: 0,
      delta,
      logprobs: [],
      sequence_number: 0,
    });
  }

  closeText(slot: TextSlot, status: Item["status"] = "completed"): void {
    const { part } = slot;
    this.#emitAt(slot, `${part.type}.done`, { content_index: 0, text: part.text, logprobs: [] });
    this.#emitAt(slot, "content_part.done", { content_index: 0, part });
    this.close(slot, { status });
  }

  /** A stream cannot take an item back, so its index stays used. The final Response leaves it out. */
  withdraw(slot: Slot): void {
    this.#slots.delete(slot);
  }

  #emitAt({ item, index }: Slot, type: string, fields: object): void {
    this.emit({ type: `response.${type}`, item_id: item.id, output_index: index, ...fields });
  }
}
