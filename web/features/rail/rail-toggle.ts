import { create } from "zustand";
import { usePreferences } from "../../state/preferences.ts";
import { useNarrow } from "../../ui/use-narrow.ts";

const useDrawerOpen = create<boolean>(() => false);

export const closeDrawer = (): void => useDrawerOpen.setState(false);

/** The rail is a column that stays as the user left it, or on a phone a drawer that starts closed. */
export function useRailToggle() {
  const isDrawer = useNarrow();
  const isDrawerOpen = useDrawerOpen();
  const showsRail = usePreferences((preferences) => preferences.showsRail);
  return {
    isDrawer,
    isOpen: isDrawer ? isDrawerOpen : showsRail,
    setOpen: (isOpen: boolean) =>
      isDrawer ? useDrawerOpen.setState(isOpen) : usePreferences.setState({ showsRail: isOpen }),
  };
}
