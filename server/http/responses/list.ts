import { z } from "zod";
import { Refusal } from "../../protocol/failure.ts";

export const ListQuery = z.object({
  after: z.string().optional().describe("The last_id of the page before"),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export const toList = <T extends { id: string }>(data: T[], hasMore = false) => ({
  object: "list",
  data,
  first_id: data[0]?.id ?? null,
  last_id: data.at(-1)?.id ?? null,
  has_more: hasMore,
});

export const unknownCursor = (after: string): Refusal =>
  new Refusal(400, "invalid_cursor", `after: "${after}" is not in this list. Start again without it.`, "after");

/** One page. It reads no further than it must, so `items` may be long and lazy. */
export function pageOf<T extends { id: string }>(items: Iterable<T>, { after, limit }: z.infer<typeof ListQuery>) {
  const page: T[] = [];
  let hasBegun = after === undefined;
  for (const item of items) {
    if (page.length === limit) return toList(page, true);
    if (hasBegun) page.push(item);
    else hasBegun = item.id === after;
  }
  if (!hasBegun) throw unknownCursor(String(after));
  return toList(page);
}

export const toSeconds = (ms: number): number => Math.floor(ms / 1000);
