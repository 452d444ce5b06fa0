import { expect, it, vi } from "vitest";
import { spanOf } from "../testing/spans.ts";
import { emptyReport } from "../trace/report.ts";
import { ReportQueue } from "./report-queue.ts";

const reportOf = (runId, fields) => ({ ...emptyReport(runId), ...fields });
const delta = (text) => ({ type: "text_delta", partId: "p", text });

function queueWithLog() {
  const commits = [];
  return { commits, queue: new ReportQueue((reports) => commits.push(Object.fromEntries(reports))) };
}

it("commits what arrives together once, with each span in its latest state", async () => {
  const { queue, commits } = queueWithLog();
  const [open, stillOpen] = [1, 2].map((id) => ({ ...spanOf(1, id), endNs: undefined }));
  const outcome = { status: "completed" };
  queue.add("a", reportOf("a", { events: [delta("one ")], spans: [open, stillOpen] }), true);
  queue.add("b", reportOf("b"), false);
  queue.add("a", reportOf("a", { events: [delta("two")], spans: [spanOf(1, 1)], outcome }), false);
  expect([queue.holdsOutcomeOf("a"), queue.holdsOutcomeOf("b")]).toEqual([true, false]);
  await vi.waitFor(() => expect(commits).toHaveLength(1));
  expect(commits[0]).toEqual({
    a: reportOf("a", { events: [delta("one two")], spans: [stillOpen, spanOf(1, 1)], outcome }),
    b: reportOf("b"),
  });
});

it("commits an early report though no other follows, as when a tool blocks its worker", async () => {
  const { queue, commits } = queueWithLog();
  queue.add("a", reportOf("a", { events: [delta("x")] }), true);
  await vi.waitFor(() => expect(commits).toEqual([{ a: reportOf("a", { events: [delta("x")] }) }]));
});
