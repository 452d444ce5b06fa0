import type { Conversation, Page, Run } from "../../protocol/run.ts";
import type { PageOptions } from "../../store/page.ts";
import type { Store } from "../../store/store.ts";

/** A conversation's runs, newest first. Those of a branch go on with the runs that came before the one it was made from. */
export function threadOf(store: Store, conversation: Conversation, { before, limit }: PageOptions): Page<Run> {
  const items: Run[] = [];
  let cursor = before;
  for (let current: Conversation | undefined = conversation; current; ) {
    const page = store.runs.list(current.id, { before: cursor, limit: limit - items.length });
    items.push(...page.items);
    if (page.hasMore) return { items, hasMore: true };
    const parent: Run | undefined = current.branchOf ? store.runs.get(current.branchOf) : undefined;
    current = parent && store.conversations.get(parent.conversationId);
    // Ids begin with their time, and an earlier page may have gone past the parent already.
    cursor = parent && (cursor && cursor < parent.id ? cursor : parent.id);
  }
  return { items, hasMore: false };
}
