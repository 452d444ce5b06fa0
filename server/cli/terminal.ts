import { type Catalog, loadRefusal } from "../catalog/catalog.ts";
import { loadReferenceOf, referenceOf } from "../http/visitor.ts";
import { explain } from "../protocol/failure.ts";
import type { Feed } from "../runs/feed.ts";
import type { Store } from "../store/store.ts";
import { LOG_LEVELS, type LogLevel } from "./options.ts";

export type Print = (level: LogLevel, text: string) => void;

/** Text from models and tools must not move the cursor or recolour the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

export function printer(least: LogLevel = "INFO"): Print {
  return (level, text) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return;
    (level === "DEBUG" || level === "INFO" ? console.log : console.error)(printable(text));
  };
}

export function banner(lines: [label: string, text: string][]): string {
  return `\n${lines.map(([label, text]) => `  ${label.padEnd(10)}${text}`).join("\n")}\n`;
}

/** Tells the terminal of loads and of runs that fail. */
export function narrate(print: Print, catalog: Catalog, feed: Feed, store: Store): void {
  catalog.on("changed", (entity) => {
    if (entity?.status === "failed") print("ERROR", `[${loadReferenceOf(entity)}] ${loadRefusal(entity).message}`);
    if (entity?.status !== "ready") return;
    print("INFO", `Loaded ${entity.id}${entity.codeVersion ? ` (${entity.codeVersion.slice(0, 7)})` : ""}`);
    for (const warning of entity.warnings ?? []) print("WARNING", `${entity.id}: ${warning}`);
  });
  feed.on("run", (run) => {
    const heading = `[${referenceOf(run.id)}] ${run.entityId} ${run.status}`;
    const last = run.status === "failed" || run.status === "interrupted" ? store.runs.events(run).at(-1) : undefined;
    if (last?.type === "run_halted" && last.error) print("ERROR", `${heading}: ${explain(last.error)}`);
    else print("DEBUG", heading);
  });
}
