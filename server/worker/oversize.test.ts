import { expect, it } from "vitest";
import { emptyReport } from "../trace/report.ts";
import { intoMessages } from "./oversize.ts";

it("sends items one by one when they are too large together, in order and with the outcome last", () => {
  const text = "x".repeat(50 * 2 ** 20);
  const events = ["a", "b", "c"].map((name) => ({ type: "custom", name, data: text }));
  const report = { ...emptyReport("run"), events, checkpoints: [{ id: "saved" }], outcome: { status: "completed" } };
  const messages = intoMessages([report], expect.unreachable);
  const contentOf = ([{ checkpoints, events, outcome }]) => checkpoints[0]?.id ?? events[0]?.name ?? outcome.status;
  expect(messages.map(contentOf)).toEqual(["saved", "a", "b", "c", "completed"]);
});
