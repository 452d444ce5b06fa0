import type { ItemOf, RunView } from "../../../server/protocol/run-view.ts";

export const toolItemsOf = ({ items }: RunView): ItemOf<"tool">[] =>
  items.filter((item): item is ItemOf<"tool"> => item.kind === "tool");
