import { printable } from "../terminal.ts";
import type { Verdict } from "./check.ts";

export interface TestResult extends Verdict {
  file: string;
  durationMs: number;
}

/** XML has no way to write most control characters. */
const xml = (text: string): string =>
  printable(text).replace(/[<>&"\uFFFE\uFFFF]/g, (sign) => `&#${Math.min(sign.charCodeAt(0), 0xfffd)};`);

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

export function junitOf(results: TestResult[]): string {
  const failures = results.filter(({ status }) => status === "failed").length;
  const time = seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = `name="devui test" tests="${results.length}" failures="${failures}" errors="0" time="${time}"`;
  const cases = results.map(({ file, status, report, durationMs }) => {
    const failure =
      status === "failed" ? `<failure message="${xml(report.split("\n")[0])}">${xml(report)}</failure>` : "";
    return `    <testcase classname="recordings" name="${xml(file)}" time="${seconds(durationMs)}">${failure}</testcase>`;
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases,
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
