// The chat and the entity's page are also a visitor's, who never loads the debugger.
import { type ComponentType, Suspense } from "react";
import { lazyNamed } from "../../ui/lazy-named.ts";

const quietly =
  <Props extends object>(Component: ComponentType<Props>) =>
  (props: Props) => (
    <Suspense>
      <Component {...props} />
    </Suspense>
  );

const turnParts = () => import("./turn-parts.tsx");

export const Lineage = quietly(lazyNamed(turnParts, "Lineage"));
export const DebugCards = quietly(lazyNamed(turnParts, "DebugCards"));
export const ResendButtons = quietly(lazyNamed(turnParts, "ResendButtons"));
export const EntityControls = quietly(lazyNamed(() => import("./entity-controls.tsx"), "EntityControls"));
