// A recording is meant to be committed, so keys are taken out of it.
import { dirname, join } from "node:path";
import { readEnvFiles } from "../../catalog/env.ts";

export const REDACTED = "[secret]";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|CONNECTION_STRING|HEADERS)(_|$)/i;
/** Shorter values, such as "true", would match ordinary text. */
const MIN_LENGTH = 8;

const KNOWN_FORMS = [
  /\bsk-[\w-]{16,}/,
  /(?<=\bBearer )[\w.~+/=-]{16,}/,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  /\b(?:gh[pousr]_|github_pat_|xox[abprs]-|AIza)[\w-]{20,}/,
  /\bAKIA[A-Z\d]{16}\b/,
  /(?<=:\/\/[^\s/:@]{0,64}:)[^\s/@]{1,256}(?=@)/,
];

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Matches the secrets in an entity's environment, what looks like a key, and what was left in the place of either. */
export function secretPattern(directory?: string, entityFile?: string): RegExp {
  const folders = [directory, entityFile && dirname(entityFile)].filter((folder) => folder !== undefined);
  const variables = [process.env, ...folders.map((folder) => readEnvFiles([join(folder, ".env")]))];
  const values = variables
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) && value.length >= MIN_LENGTH ? value : []))
    .sort((a, b) => b.length - a.length);
  return new RegExp(
    [...values.map(literal), literal(REDACTED), ...KNOWN_FORMS.map(({ source }) => source)].join("|"),
    "g",
  );
}
