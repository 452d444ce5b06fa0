import { hash, randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../catalog/read-text.ts";
import type { Mode } from "../protocol/meta.ts";
import { tryLock } from "../store/database.ts";

export const databaseFile = (dataDir: string): string => join(dataDir, "devui.db");

/** Creates the folder if need be, private to the user. */
export function prepareDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // A folder that holds other things is not ours to hide from git.
    if (readdirSync(dataDir).length === 0) writeFileSync(join(dataDir, ".gitignore"), "*\n");
    // SQLite gives its side files the mode of this one.
    if (!existsSync(databaseFile(dataDir))) writeFileSync(databaseFile(dataDir), "", { flag: "a", mode: 0o600 });
  } catch (cause) {
    throw new Error(
      `Cannot use ${dataDir} as the data folder: ${(cause as Error).message}. Choose another with --data-dir.`,
    );
  }
}

/** Takes the folder for this server. */
export function claimDataDir(dataDir: string): { release(): void } {
  prepareDataDir(dataDir);
  const lock = tryLock(join(dataDir, "server.lock"));
  if (lock) return lock;
  throw new Error(`Another DevUI is using the data folder ${dataDir}. Stop it, or give this one its own --data-dir.`);
}

/** Each mode has its own token, so a link to a demo never opens a developer's server. */
function storedToken(dataDir: string, mode: Mode): string {
  const file = join(dataDir, `${mode}.token`);
  const stored = existsSync(file) ? readText(file).trim() : "";
  if (stored) return stored;
  const token = randomBytes(24).toString("base64url");
  writeFileSync(file, `${token}\n`, { mode: 0o600 });
  return token;
}

const sharedTokensFile = (dataDir: string): string => join(dataDir, "shared-tokens");

/** Whether visitors may have been given this token. Only its hash is kept. */
export const wasShared = (dataDir: string, token: string): boolean =>
  existsSync(sharedTokensFile(dataDir)) && readText(sharedTokensFile(dataDir)).includes(hash("sha256", token));

function markShared(dataDir: string, token: string): void {
  if (!wasShared(dataDir, token))
    appendFileSync(sharedTokensFile(dataDir), `${hash("sha256", token)}\n`, { mode: 0o600 });
}

/**
 * The tokens that open the server; the first is printed. A given one may also be set for a developer's server on
 * another data folder, so a demo's link carries one that is derived from it.
 */
export function tokensFor(dataDir: string, mode: Mode, given?: string): string[] {
  if (mode === "developer") return [given || storedToken(dataDir, mode)];
  const tokens = given
    ? [hash("sha256", `visitors ${given}`, "base64url").slice(0, 32), given]
    : [storedToken(dataDir, mode)];
  for (const token of tokens) markShared(dataDir, token);
  return tokens;
}
