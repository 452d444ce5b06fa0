import { expect, test } from "vitest";
import { formatDuration, formatUsage } from "./format.ts";

test.each([
  [0.25, "250 µs"],
  [4.26, "4.3 ms"],
  [999.7, "1 s"],
  [3000, "3 s"],
  [59_990, "1m 0s"],
  [3_725_000, "1h 2m"],
])("%d ms reads %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test("unknown usage is not zero", () => {
  expect(formatUsage({})).toBe("tokens unknown");
  expect(formatUsage({ inputTokens: 0 })).toBe("0 in · unknown out");
  expect(formatUsage({ inputTokens: 12_345, outputTokens: 1234 })).toBe("12.3K in · 1,234 out");
});
