import fc from "fast-check";
import { expect, test } from "vitest";
import { row } from "../../../server/testing/rows.ts";
import { buildTree } from "../../../server/trace/tree.ts";
import { ticksOf } from "./ticks.ts";
import { foldsOf, TimeScale } from "./time-scale.ts";
import { Viewport } from "./viewport.ts";

const HOUR_MS = 3_600_000;
const whole = { startMs: 0, endMs: HOUR_MS + 2000 };
const scale = new TimeScale(whole, [{ startMs: 1000, endMs: HOUR_MS + 1000 }]);

test("an hour's wait between two seconds of work takes little of the axis, and gets no ticks", () => {
  expect(scale.positionOf(HOUR_MS + 1000) - scale.positionOf(1000)).toBeLessThan(0.15);
  const labels = ticksOf({ scale, nowMs: 0, from: 0, to: 1 }, 300).map(({ label }) => label);
  expect(labels).toEqual(["0", "500 ms", "1 s", "1h 1s", "1h 1.5s", "1h 2s"]);
});

test("a position leads back to its time", () => {
  const property = fc.property(fc.integer({ min: 0, max: whole.endMs }), (atMs) => {
    expect(scale.timeAt(scale.positionOf(atMs))).toBeCloseTo(atMs, 3);
  });
  fc.assert(property, { seed: 1 });
});

test("work that goes on into a wait is not folded", () => {
  const tree = buildTree([row("busy", 0, 3000)]);
  expect(foldsOf(tree, [{ startMs: 1000, endMs: 60_000 }])).toEqual([{ startMs: 3000, endMs: 60_000 }]);
});

test("zooming keeps the time under the pointer, and panning stops at the end", () => {
  const viewport = new Viewport();
  viewport.extent = { startMs: 0, endMs: 1000, folds: [] };
  viewport.zoomBy(4, 0.2);
  expect(viewport.zoom.getState().shown).toEqual({ startMs: expect.closeTo(150), endMs: expect.closeTo(400) });
  viewport.panBy(99);
  expect(viewport.zoom.getState().shown).toEqual({ startMs: expect.closeTo(750), endMs: expect.closeTo(1000) });
});
