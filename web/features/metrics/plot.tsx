import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Chart, ChartGroup, Steps } from "../../../server/trace/chart.ts";
import { useColorScheme } from "../../state/preferences.ts";
import { useSize } from "../../ui/use-size.ts";
import { formatValue } from "./format-value.ts";

const HEIGHT = 170;
/** Red is for failures. */
export const COLORS = ["model", "tool", "executor", "workflow", "agent", "routing"];

/** A group, and one of its steps. */
export interface Point {
  group: ChartGroup;
  step: number;
}

interface PlotProps {
  label: string;
  chart: Chart;
  /** At most as many as there are colours. */
  groups: ChartGroup[];
  steps: Steps;
  onHover(point?: Point): void;
  onPick(point: Point): void;
}

/** One line for each group, or two for a distribution: p50, and p95 dashed. */
export function Plot({ label, chart: { shape, unit }, groups, steps, onHover, onPick }: PlotProps) {
  const [measure, { width }] = useSize();
  const target = useRef<HTMLDivElement>(null);
  const scheme = useColorScheme();
  const hover = useEffectEvent(onHover);
  const pick = useEffectEvent(onPick);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the colour tokens change with the scheme
  useEffect(() => {
    if (!target.current || width === 0) return;
    const style = getComputedStyle(target.current);
    const color = (token: string) => style.getPropertyValue(`--color-${token}`);
    const figures = shape === "distribution" ? (["p95", "p50"] as const) : (["value"] as const);
    const lines = groups.flatMap((group, index) =>
      figures.map((figure) => ({
        group,
        figure,
        stroke: color(COLORS[index]),
        values: group.steps.map((step) => step?.[figure] ?? (shape === "count" ? 0 : null)),
      })),
    );
    const times = Array.from({ length: steps.count }, (_, step) => steps.fromMs + step * steps.stepMs);
    const axis = { stroke: color("faint"), font: `11px ${style.fontFamily}`, ticks: { show: false } };

    /** The point nearest to the pointer. */
    function pointAt(plot: uPlot): Point | undefined {
      const { left = -1, top = 0 } = plot.cursor;
      let nearest: (Point & { distance: number }) | undefined;
      if (left < 0) return undefined;
      for (const { group, values } of lines) {
        values.forEach((value, step) => {
          if (value === null || !group.steps[step]) return;
          const distance = Math.hypot(4 * (plot.valToPos(times[step], "x") - left), plot.valToPos(value, "y") - top);
          if (!nearest || distance < nearest.distance) nearest = { group, step, distance };
        });
      }
      return nearest;
    }

    const plot = new uPlot(
      {
        width,
        height: HEIGHT,
        ms: 1,
        // On the right, room for half of a label such as "10:21:45 PM".
        padding: [8, 36, 0, 0],
        legend: { show: false },
        cursor: {
          x: false,
          y: false,
          drag: { x: false, y: false },
          points: { size: 8 },
          dataIdx: (self, _, step) => pointAt(self)?.step ?? step,
        },
        scales: {
          x: { range: [times[0] - steps.stepMs / 2, times[0] + steps.stepMs * (steps.count - 0.5)] },
          y: { range: (_, min, max) => [Math.min(0, min * 1.1), max > 0 ? max * 1.1 : 1] },
        },
        axes: [
          {
            ...axis,
            size: 26,
            space: 90,
            grid: { show: false },
            values: (_, ticks, __, ___, increment) => ticks.map(tickFormat(increment).format),
          },
          {
            ...axis,
            size: 58,
            space: 32,
            grid: { stroke: color("line"), width: 1 },
            values: (_, ticks) => ticks.map((tick) => formatValue(tick, unit)),
          },
        ],
        series: [
          {},
          ...lines.map(({ figure, stroke, group }) => ({
            stroke,
            width: figure === "p95" ? 1 : 1.75,
            dash: figure === "p95" ? [4, 4] : undefined,
            spanGaps: true,
            points: {
              show: true,
              size: figure === "p95" ? 5 : 4,
              fill: figure === "p95" ? color("raised") : stroke,
              filter: () => times.flatMap((_, step) => (group.steps[step] ? step : [])),
            },
          })),
        ],
        hooks: { setCursor: [(self) => hover(pointAt(self))] },
      },
      [times, ...lines.map(({ values }) => values)],
      target.current,
    );
    plot.over.onclick = () => {
      const point = pointAt(plot);
      if (point) pick(point);
    };
    return () => plot.destroy();
  }, [groups, steps, shape, unit, width, scheme]);

  return (
    <div ref={measure} role="img" aria-label={label} className="relative" style={{ height: HEIGHT }}>
      <div ref={target} className="absolute inset-0 cursor-pointer" />
    </div>
  );
}

function tickFormat(incrementMs: number): Intl.DateTimeFormat {
  const day = { month: "short", day: "numeric" } as const;
  if (incrementMs >= 86_400_000) return new Intl.DateTimeFormat(undefined, day);
  if (incrementMs >= 6 * 3_600_000) return new Intl.DateTimeFormat(undefined, { ...day, hour: "numeric" });
  return new Intl.DateTimeFormat(undefined, { timeStyle: incrementMs < 60_000 ? "medium" : "short" });
}
