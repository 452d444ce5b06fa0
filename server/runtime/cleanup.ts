export type CleanupHook = () => unknown;

const HOOKS = Symbol.for("agent-devui.cleanup");
const shared = globalThis as { [HOOKS]?: WeakMap<object, CleanupHook[]> };
// An entity may import another copy of this library than the one that runs it.
shared[HOOKS] ??= new WeakMap();
const hooksOf = shared[HOOKS];

/** The DevUI calls these, in order, when it is done with the entity: on shutdown, or after a reload has replaced it. */
export function registerCleanup(entity: object, ...hooks: CleanupHook[]): void {
  hooksOf.set(entity, [...(hooksOf.get(entity) ?? []), ...hooks]);
}

/** Each hook runs once. One that throws does not stop the others. */
export async function runCleanup(entity: unknown): Promise<void> {
  for (const hook of hooksOf.get(entity as object)?.splice(0) ?? []) {
    try {
      await hook();
    } catch (error) {
      console.error("A cleanup hook failed:", error);
    }
  }
}
