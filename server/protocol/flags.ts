/** Reads a boolean environment variable. Undefined when it is unset or blank. */
export function flagOf(value: string | undefined): boolean | undefined {
  const word = value?.trim();
  return word ? /^(true|1|yes|on)$/i.test(word) : undefined;
}
