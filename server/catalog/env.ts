import { statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { readText } from "./read-text.ts";

/** The variables that these `.env` files add to the shell's. A later file wins over an earlier one. */
export function readEnvFiles(files: string[]): Record<string, string> {
  // A Python virtual environment is often a folder named .env.
  const present = files.filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const entries = present.flatMap((file) => Object.entries(parse(readText(file))));
  return Object.fromEntries(entries.filter(([name]) => process.env[name] === undefined));
}

/** What the server's own settings are read from: the shell, and then the scanned folder's `.env`. */
export const serverEnv = (directory?: string): NodeJS.ProcessEnv => ({
  ...readEnvFiles(directory ? [join(directory, ".env")] : []),
  ...process.env,
});
