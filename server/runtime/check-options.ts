/** Every key of `Options`, so that the compiler keeps a list of them whole. */
export type KeysOf<Options> = Record<keyof Options, true>;

/**
 * Entities run without a type check. An option under another framework's name would be ignored, and a tool would then
 * run without its approval, or an edge without its condition.
 */
export function checkOptions(owner: string, options: unknown, known: Record<string, true>): void {
  const isObject = typeof options === "object" && options !== null;
  const unknown = isObject ? Object.keys(options).find((key) => !Object.hasOwn(known, key)) : undefined;
  if (isObject && unknown === undefined) return;
  const problem = isObject ? `has no option "${unknown}"` : `takes its options as an object, not a ${typeof options}`;
  throw new TypeError(`${owner} ${problem}. It takes { ${Object.keys(known).join(", ")} }.`);
}
