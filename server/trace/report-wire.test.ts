import fc from "fast-check";
import { expect, it } from "vitest";
import { logOf, originOf, spanOf, turns } from "../testing/spans.ts";
import { emptyReport } from "./report.ts";
import { ReportWire } from "./report-wire.ts";

const ORIGINS = [originOf("a"), originOf("b")];
const TEXTS = Array.from({ length: 8 }, (_, i) => `🎉 ${i} `.repeat(60));

function reportOf({ run, prompts, origin, ends }) {
  const spans = prompts.map(({ from, count }, index) => ({
    ...spanOf(1, index + 1, { "gen_ai.input.messages": turns(...TEXTS.slice(from, from + count)), other: index }),
    origin: ORIGINS[(origin + index) % 2],
  }));
  const logs = [logOf("line", { origin: ORIGINS[origin] })];
  return { ...emptyReport(`run ${run}`), spans, logs, outcome: ends ? { status: "completed" } : undefined };
}

it("restores every report, and leaves the sender's attributes alone", () => {
  const prompts = fc.array(fc.record({ from: fc.nat(1), count: fc.nat(7) }), { maxLength: 3 });
  const shape = fc.record({ run: fc.nat(2), prompts, origin: fc.nat(1), ends: fc.nat(5).map((n) => n === 0) });
  const property = fc.property(fc.array(shape, { maxLength: 20 }), (shapes) => {
    const [worker, server] = [new ReportWire(), new ReportWire()];
    for (const shape of shapes) {
      const report = reportOf(shape);
      const attributes = report.spans.map((span) => span.attributes);
      worker.shorten(report);
      const arrived = JSON.parse(JSON.stringify(report));
      server.restore(arrived);
      expect(arrived).toEqual(reportOf(shape));
      expect(attributes).toEqual(arrived.spans.map((span) => span.attributes));
    }
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});

it("sends only what a prompt adds to the one before it", () => {
  const wire = new ReportWire();
  const [first, second] = [7, 8].map((count) => reportOf({ run: 0, prompts: [{ from: 0, count }], origin: 0 }));
  wire.shorten(first);
  wire.shorten(second);
  expect(TEXTS.map((text) => JSON.stringify(second).includes(text))).toEqual([...Array(7).fill(false), true]);
});
