import { type ComponentType, lazy } from "react";
import { create } from "zustand";

/** React keeps a fallback up for 300 ms unless its boundary renders again. One that reads this shows code at once. */
export const useLazyLoads = create<number>(() => 0);

/** `React.lazy` for a named export. */
export const lazyNamed = <Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) =>
  lazy(async () => {
    const module = await load();
    setTimeout(() => useLazyLoads.setState((count) => count + 1));
    return { default: module[name] as ComponentType };
  }) as Module[Name];
