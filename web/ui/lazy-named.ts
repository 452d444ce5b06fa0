import { type ComponentType, lazy } from "react";

/** `React.lazy` for a named export. */
export const lazyNamed = <Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name) =>
  lazy(async () => ({ default: (await load())[name] as ComponentType })) as Module[Name];
