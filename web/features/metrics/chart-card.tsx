import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useMemo, useState } from "react";
import { type Chart, type ChartGroup, endOfSteps, type Steps } from "../../../server/trace/chart.ts";
import { api } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { formatNumber } from "../../ui/format.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { formatValue, unitLabel } from "./format-value.ts";
import { COLORS, Plot, type Point } from "./plot.tsx";

/** A group in a stretch of time, which someone wants to see the traces of. */
export interface Stretch {
  group: string;
  from: number;
  to: number;
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
export const formatStretch = (from: number, to: number): string => moments.formatRange(from, to);

interface ChartCardProps {
  title: string;
  subtitle: string;
  /** The heading of the groups' column. */
  groupedBy: ReactNode;
  path: string;
  params: Record<string, string | undefined>;
  steps: Steps;
  /** The chart is fetched again when this changes. */
  revision: unknown;
  onPick(pick: Stretch): void;
}

export function ChartCard({ title, subtitle, groupedBy, path, params, steps, revision, onPick }: ChartCardProps) {
  const query = useQuery({
    queryKey: ["chart", path, params, steps, revision],
    queryFn: async () => ({ steps, chart: await api.get<Chart>(path, { ...params, ...steps }) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const unit = unitLabel(query.data?.chart.unit ?? "");
  return (
    <section aria-label={title} className="flex min-h-72 min-w-0 flex-col rounded-xl border bg-raised shadow-card">
      <div className="px-4 pt-3 pb-1">
        <h3 className="truncate font-medium" title={title}>
          {title}
        </h3>
        <p className="truncate text-faint text-xs" title={subtitle}>
          {[subtitle, unit].filter(Boolean).join(" · ")}
        </p>
      </div>
      {!query.data ? (
        <QueryFallback query={query} />
      ) : query.data.chart.groups.length === 0 ? (
        <p className="m-auto pb-8 text-faint">Nothing was reported in this period.</p>
      ) : (
        <Body {...query.data} title={title} groupedBy={groupedBy} onPick={onPick} />
      )}
    </section>
  );
}

type BodyProps = { chart: Chart; steps: Steps; title: string; groupedBy: ReactNode; onPick(pick: Stretch): void };

function Body({ chart, steps, title, groupedBy, onPick }: BodyProps) {
  const [hovered, setHovered] = useState<Point>();
  const [wantedPage, setPage] = useState(0);
  const pageCount = Math.ceil(chart.groups.length / COLORS.length);
  const first = Math.min(wantedPage, pageCount - 1) * COLORS.length;
  const groups = useMemo(() => chart.groups.slice(first, first + COLORS.length), [chart, first]);
  const stretchOf = (step: number) => ({
    from: steps.fromMs + step * steps.stepMs,
    to: steps.fromMs + (step + 1) * steps.stepMs,
  });
  const stretch = hovered && stretchOf(hovered.step);
  const columns = columnsOf(chart);

  return (
    <>
      <Plot
        label={`${title} over time. The table below has its figures.`}
        chart={chart}
        groups={groups}
        steps={steps}
        onHover={(point) =>
          setHovered((last) => (last?.group === point?.group && last?.step === point?.step ? last : point))
        }
        onPick={({ group, step }) => onPick({ group: group.name, ...stretchOf(step) })}
      />
      <div className="px-2 pb-2">
        <table className="w-full table-fixed text-right text-xs tabular-nums">
          <thead className="text-faint">
            <tr className="h-7 *:px-2 *:font-normal">
              <th className="truncate text-left">
                {stretch
                  ? (steps.stepMs < 3_600_000 ? clocks : moments).formatRange(stretch.from, stretch.to)
                  : groupedBy}
              </th>
              {columns.map(({ heading }) => (
                <th key={heading} className="w-18">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {groups.map((group, index) => {
              const figures = hovered ? group.steps[hovered.step] : group.total;
              return (
                <tr
                  key={group.name}
                  className={clsx("relative h-6.5 *:px-2 hover:bg-hover", group === hovered?.group && "bg-hover")}
                >
                  <th scope="row" className="text-left font-normal">
                    <button
                      type="button"
                      title={`Show the traces of ${group.name}`}
                      onClick={() => onPick({ group: group.name, from: steps.fromMs, to: endOfSteps(steps) })}
                      className="flex h-6.5 w-full items-center gap-2 after:absolute after:inset-0"
                    >
                      <span
                        className="size-2 shrink-0 rounded-full"
                        style={{ background: `var(--color-${COLORS[index]})` }}
                      />
                      <span className="truncate">{group.name}</span>
                    </button>
                  </th>
                  {columns.map(({ heading, cell }) => (
                    <td key={heading}>{figures ? cell(figures) : <span className="text-faint">–</span>}</td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
        {pageCount > 1 && (
          <div className="flex items-center pl-2 text-faint text-xs">
            <span className="mr-auto">
              {first + 1}–{first + groups.length} of {formatNumber(chart.groups.length)}, the busiest first
            </span>
            <Button size="sm" variant="ghost" disabled={first === 0} onClick={() => setPage(first / COLORS.length - 1)}>
              Previous
            </Button>
            <Button
              size="sm"
              variant="ghost"
              disabled={first + groups.length === chart.groups.length}
              onClick={() => setPage(first / COLORS.length + 1)}
            >
              Next
            </Button>
          </div>
        )}
      </div>
    </>
  );
}

function columnsOf({
  shape,
  unit,
  groups,
}: Chart): { heading: string; cell(figures: ChartGroup["total"]): ReactNode }[] {
  if (shape !== "distribution")
    return [{ heading: shape === "count" ? "Total" : "Value", cell: ({ value }) => formatValue(value, unit) }];
  const failedColumn = {
    heading: "Failed",
    cell: ({ failed = 0 }) => <span className={failed > 0 ? "text-danger" : "text-faint"}>{formatNumber(failed)}</span>,
  };
  return [
    ...(groups.some(({ total }) => total.failed) ? [failedColumn] : []),
    { heading: "Count", cell: ({ count }) => formatNumber(count) },
    { heading: "p50", cell: ({ p50 }) => formatValue(p50, unit) },
    { heading: "p95", cell: ({ p95 }) => formatValue(p95, unit) },
  ];
}
