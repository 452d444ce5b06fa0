/**
 * Marks agents and workflows with their kind. A project may load its own copy of this library, whose classes
 * `instanceof` would not recognise.
 */
export const KIND: unique symbol = Symbol.for("agent-devui.kind");

export const kindOf = (value: unknown): unknown => (value as { [KIND]?: unknown } | null | undefined)?.[KIND];
