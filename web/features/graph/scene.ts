import { createContext, use } from "react";
import type { GraphState } from "../../../server/trace/graph/state.ts";
import type { Item } from "./layout.ts";

/** What cards and labels show. It changes while a run is live; the layout does not. */
export interface Scene {
  state: GraphState;
  /** Without a run there is only the shape to show. */
  hasRun: boolean;
  /** The keys of the selected items. */
  selected: ReadonlySet<string>;
  /** The one item that Tab stops at. Arrow keys lead to the others. */
  tabStop?: string;
  choose(part: Partial<Pick<Item, "node" | "edge">>): void;
  toggle(path: string): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export const useScene = () => use(SceneContext) as Scene;
