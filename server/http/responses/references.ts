import { Refusal } from "../../protocol/failure.ts";
import type { Services } from "../services.ts";
import { currentResponse, findCycle } from "./cycles.ts";
import { InputItem, type ItemReference } from "./request.ts";
import type { Item } from "./shapes.ts";

/** Puts the earlier output in the place of each `item_reference`. An item's id holds its response's. */
export function resolveReferences(
  items: (InputItem | ItemReference)[],
  services: Services,
  visitor?: string,
): InputItem[] {
  const outputs = new Map<string, Item[]>();
  function outputOf(responseId: string, at: string): Item[] {
    const output =
      outputs.get(responseId) ??
      currentResponse(findCycle(responseId, services, visitor, at), services, visitor).output;
    outputs.set(responseId, output);
    return output;
  }

  const seen = new Set<string>();
  return items.map((item, index) => {
    if (item.type !== "item_reference") return item;
    const at = `input.${index}.id`;
    // Else a small request could stand for any amount of text.
    if (seen.has(item.id)) throw new Refusal(400, "invalid_request", `${at}: this item is in the input already.`, at);
    seen.add(item.id);
    const [, owner] = /^[a-z]+_(.+)_\d+$/.exec(item.id) ?? [];
    const found = owner && outputOf(`resp_${owner}`, at).find(({ id }) => id === item.id);
    if (found) return InputItem.parse(found);
    throw new Refusal(404, "item_not_found", `${at}: no response has the item "${item.id}". Send the item itself.`, at);
  });
}
