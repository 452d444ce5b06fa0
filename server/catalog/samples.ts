// The samples that come with the package, for `devui init` and the empty screen.
import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { join, parse, relative, sep } from "node:path";
import type { Sample } from "../protocol/entity.ts";
import { Refusal } from "../protocol/failure.ts";
import { discover } from "./discover.ts";
import { PACKAGE_DIR } from "./dist.ts";
import { readText } from "./read-text.ts";

const SAMPLES_DIR = join(PACKAGE_DIR, "agents");

/** Reads each sample's name and description from its export, so that listing them runs no code. */
export function listSamples(): Sample[] {
  return discover(SAMPLES_DIR).sources.map(({ id, kind, file }) => {
    const exported = readText(file).split(/^export const (?:agent|workflow)\b/m)[1] ?? "";
    const field = (name: string) => new RegExp(`\\b${name}:\\s*"([^"]+)"`).exec(exported)?.[1];
    return { id, kind, name: field("name") ?? id, description: field("description") };
  });
}

/** Copies a sample into the folder and gives the new path. Nothing that is there is overwritten. */
export function addSample(id: string, directory: string): string {
  const { sources } = discover(SAMPLES_DIR);
  const sample = sources.find((source) => source.id === id);
  if (!sample) {
    const ids = sources.map((source) => source.id).join(", ");
    throw new Refusal(404, "sample_not_found", `There is no sample "${id}". Choose from ${ids}.`);
  }
  mkdirSync(directory, { recursive: true });
  const rival = readdirSync(directory).find((name) => parse(name).name.toLowerCase() === id.toLowerCase());
  if (rival) throw new Refusal(409, "sample_exists", `${join(directory, rival)} exists, and was left as it is.`);

  const [name] = relative(SAMPLES_DIR, sample.file).split(sep);
  const filter = (path: string) => !parse(path).base.startsWith(".");
  cpSync(join(SAMPLES_DIR, name), join(directory, name), { recursive: true, force: false, filter });
  return join(directory, name);
}
