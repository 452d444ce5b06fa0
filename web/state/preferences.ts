import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";

interface Preferences {
  theme: Theme;
  showsRail: boolean;
  showsPanel: boolean;
  lastEntityId?: string;
  /** Which editor links to source code open. */
  editor?: string;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", showsRail: true, showsPanel: true }), { name: "devui.preferences" }),
);

/** The theme in effect. A canvas reads the colour tokens again when it changes. */
export const useColorScheme = create<"light" | "dark">(() => "light");

export function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const { theme } = usePreferences.getState();
    const scheme = theme === "dark" || (theme === "system" && system.matches) ? "dark" : "light";
    document.documentElement.dataset.theme = scheme;
    useColorScheme.setState(scheme);
  };
  apply();
  system.addEventListener("change", apply);
  usePreferences.subscribe(apply);
}
