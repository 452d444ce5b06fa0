import type { ReactNode } from "react";
import { type Cost, totalCost } from "../../../server/trace/cost.ts";
import type { TraceListing } from "../../../server/trace/history.ts";
import { formatCost, formatDuration, formatNumber, formatTokens, formatUsd } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Delta } from "./delta.tsx";

export interface Side {
  listing: TraceListing;
  trace: OpenTrace;
}

const costOf = ({ billed, prices }: OpenTrace): Cost | undefined =>
  prices || billed.length === 0 ? totalCost(billed, prices ?? {}) : undefined;

const countOf = (category: string) => (trace: OpenTrace) =>
  trace.tree.nodes.filter(({ row }) => row.category === category).length;

const FIGURES: { label: string; of(trace: OpenTrace): number | undefined; format(value: number): string }[] = [
  { label: "Duration", of: ({ totals: { startMs, endMs } }) => endMs && endMs - startMs, format: formatDuration },
  { label: "Input tokens", of: ({ totals }) => totals.inputTokens ?? undefined, format: formatTokens },
  { label: "Output tokens", of: ({ totals }) => totals.outputTokens ?? undefined, format: formatTokens },
  { label: "Model calls", of: countOf("model"), format: formatNumber },
  { label: "Tool calls", of: countOf("tool"), format: formatNumber },
  { label: "Errors", of: ({ failures }) => failures.causes.length, format: formatNumber },
];

export function Totals({ a, b }: { a: Side; b: Side }) {
  const costs = [costOf(a.trace), costOf(b.trace)];
  // Two lower bounds say nothing about the difference.
  const [usdA, usdB] = costs.map((cost) => (cost?.unpricedCalls === 0 ? cost.usd : undefined));
  const figures = FIGURES.flatMap(({ label, of, format }, index) => {
    const values = [of(a.trace), of(b.trace)];
    if (index > 0 && !values.some(Boolean)) return [];
    return (
      <Figure
        key={label}
        label={label}
        values={values.map((value) => (value === undefined ? "unknown" : format(value)))}
      >
        <Delta a={values[0]} b={values[1]} format={format} withShare />
      </Figure>
    );
  });
  return (
    <dl aria-label="Totals" className="flex shrink-0 flex-wrap gap-x-8 gap-y-2 border-b px-4 py-2.5 tabular-nums">
      {figures}
      {[a, b].some(({ trace }) => trace.billed.length > 0) && (
        <Figure label="Cost" values={costs.map((cost) => (cost ? formatCost(cost) : "unknown"))}>
          <Delta a={usdA} b={usdB} format={formatUsd} withShare />
        </Figure>
      )}
      <Code a={a.listing} b={b.listing} />
    </dl>
  );
}

function Code({ a, b }: { a: TraceListing; b: TraceListing }) {
  const values = [a, b].map(({ codeVersion, runId }) => (runId ? codeVersion?.slice(0, 7) : codeVersion) ?? "unknown");
  const isKnown = a.codeVersion !== undefined && b.codeVersion !== undefined;
  const isSame = a.codeVersion === b.codeVersion;
  return (
    <Figure label={a.runId || b.runId ? "Code" : "Service version"} values={values}>
      {isKnown && <span className={isSame ? "text-faint" : "text-warning"}>{isSame ? "same" : "changed"}</span>}
    </Figure>
  );
}

function Figure({ label, values: [a, b], children }: { label: string; values: string[]; children: ReactNode }) {
  return (
    <div>
      <dt className="section-title">{label}</dt>
      <dd className="font-medium">
        {a !== b && <span className="font-normal text-muted">{a} → </span>}
        {b}
      </dd>
      <dd className="min-h-4 text-xs">{children}</dd>
    </div>
  );
}
