import { narrow, useNarrow } from "../ui/use-narrow.ts";
import { usePreferences } from "./preferences.ts";
import { setParams, useParam } from "./url.ts";

/** Where the debug panel stands. On a phone it is either hidden or takes the whole window. */
export function usePanel() {
  const isNarrow = useNarrow();
  const isMaximised = useParam("panel") === "full";
  const showsPanel = usePreferences((preferences) => preferences.showsPanel);
  return { isNarrow, isMaximised, isShown: isMaximised || (showsPanel && !isNarrow) };
}

export const setMaximised = (isMaximised: boolean): void => setParams({ panel: isMaximised ? "full" : undefined });

export function revealPanel(): void {
  if (narrow.matches) setMaximised(true);
  else usePreferences.setState({ showsPanel: true });
}

export function hidePanel(): void {
  setMaximised(false);
  if (!narrow.matches) usePreferences.setState({ showsPanel: false });
}
