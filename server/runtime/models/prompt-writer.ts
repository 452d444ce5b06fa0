import type { Message } from "../../protocol/message.ts";

/** Turns messages into JSON values, each without regard to the others. */
export type MessageFormat = (messages: readonly Message[]) => unknown[];

/** Each request of a run repeats the one before it. This writes only what is new, so messages must not be changed. */
export class PromptWriter {
  readonly #written = new Map<MessageFormat, { messages: readonly Message[]; text: string }>();

  /** The items of a JSON list, without its brackets. */
  write(messages: readonly Message[], format: MessageFormat): string {
    const earlier = this.#written.get(format);
    const base = earlier && startsWith(messages, earlier.messages) ? earlier : { messages: [], text: "" };
    const added = JSON.stringify(format(messages.slice(base.messages.length))).slice(1, -1);
    const text = joinItems(base.text, added);
    this.#written.set(format, { messages: [...messages], text });
    return text;
  }
}

export const joinItems = (first: string, second: string): string =>
  first && second ? `${first},${second}` : first || second;

function startsWith(messages: readonly Message[], start: readonly Message[]): boolean {
  for (let index = 0; index < start.length; index++) if (messages[index] !== start[index]) return false;
  return true;
}
