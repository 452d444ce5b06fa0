import { expect, it } from "vitest";
import { stepsOver } from "./chart.ts";
import { receivedChart } from "./received-chart.ts";

const STEPS = { fromMs: 1000, stepMs: 1000, count: 3 };
const series = (kind, fields, points) => ({
  series: { name: "m", unit: "s", kind, attributes: {}, ...fields },
  points: points.map(([timeMs, values]) => ({ startMs: 0, timeMs, ...values })),
});

it("counts a cumulative histogram's measurements once, in the step that added them", () => {
  const counts = (...list) => ({ bounds: [1, 2], counts: list, count: list[0] + list[1] + list[2] });
  const points = [
    [500, counts(50, 0, 0)],
    [1500, counts(60, 0, 0)],
    [2500, counts(60, 0, 0)],
    [3500, counts(60, 10, 0)],
  ];
  const [{ total, steps }] = receivedChart([series("histogram", { temporality: "cumulative" }, points)], STEPS).groups;
  expect(steps.map((step) => step?.count)).toEqual([10, undefined, 10]);
  expect(steps[2].p50).toBeCloseTo(1.5);
  expect(total.p95).toBeCloseTo(1.9);
});

it("adds up counters, and takes the latest of each level", () => {
  const points = [
    [1100, { value: 5 }],
    [1900, { value: 8 }],
    [3100, { value: 9 }],
  ];
  const valuesOf = (all, by) =>
    receivedChart(all, STEPS, by).groups.map(({ name, steps, total }) => [
      name,
      steps.map((step) => step?.value),
      total.value,
    ]);
  expect(valuesOf([series("sum", { temporality: "cumulative", isMonotonic: true }, points)])).toEqual([
    ["all", [8, undefined, 1], 9],
  ]);
  const gauges = ["a", "b"].map((host) => series("gauge", { attributes: { host } }, points));
  expect(valuesOf(gauges)).toEqual([["all", [16, undefined, 18], 18]]);
  expect(valuesOf(gauges, "host").map(([name]) => name)).toEqual(["a", "b"]);
});

it("chooses round steps that hold both ends", () => {
  expect(stepsOver(61_000, 3_601_000)).toEqual({ fromMs: 60_000, stepMs: 60_000, count: 60 });
  expect(stepsOver(1500, 1500)).toEqual({ fromMs: 1000, stepMs: 1000, count: 1 });
});
