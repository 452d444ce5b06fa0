import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { Checker } from "../recordings/check.ts";
import { findRecordings } from "../recordings/find.ts";
import { junitOf, type TestResult } from "../recordings/junit.ts";
import { type Colour, paint } from "./paint.ts";

interface Flags {
  update?: boolean;
  tools?: "real" | "recorded";
  junit?: string;
  timeout: number;
}

const MARKS = { passed: ["green", "✓"], updated: ["yellow", "↻"], failed: ["red", "✗"] } as const;
const DIFF_COLOURS: Record<string, Colour | undefined> = { "    - ": "red", "    + ": "green" };

export async function testCommand(paths: string[], { junit, timeout, ...options }: Flags): Promise<void> {
  const files = [...new Set(paths.flatMap(findRecordings).map((file) => relative(".", file)))];
  if (files.length === 0)
    throw new Error(`There is no recording in ${paths.join(", ")}. Use "Save as test" on a run, or devui run --save.`);

  const checker = new Checker({ ...options, timeoutMs: timeout * 1000 });
  const results: TestResult[] = [];
  for (const file of files) {
    const startMs = performance.now();
    const result = { ...(await checker.check(file)), file, durationMs: performance.now() - startMs };
    results.push(result);
    print(result);
  }
  await checker.close();

  if (junit) {
    mkdirSync(dirname(junit), { recursive: true });
    writeFileSync(junit, junitOf(results));
  }
  const count = (wanted: TestResult["status"]) => results.filter(({ status }) => status === wanted).length;
  const [failed, updated] = [count("failed"), count("updated")];
  console.log(`\n${updated > 0 ? `${updated} updated\n` : ""}${results.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

function print({ status, file, durationMs, report }: TestResult): void {
  const [colour, mark] = MARKS[status];
  console.log(`${paint(colour, mark)} ${paint(undefined, file)} ${paint("dim", `${Math.round(durationMs)} ms`)}`);
  if (report) for (const line of report.split("\n")) console.log(`  ${paint(DIFF_COLOURS[line.slice(0, 6)], line)}`);
}
