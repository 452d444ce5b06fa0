import type { ReactNode } from "react";
import { addUsage, type Usage } from "../../../server/protocol/usage.ts";
import { type Cost, totalCost, wasStoodIn } from "../../../server/trace/cost.ts";
import type { TraceListing } from "../../../server/trace/history.ts";
import { formatCost, formatCount, formatDuration, formatNumber, formatTokens, formatUsd } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { Delta } from "./delta.tsx";
import type { ComparedPair } from "./use-comparison.ts";

export interface Side {
  listing: TraceListing;
  trace: OpenTrace;
}

const costOf = ({ billed, prices }: OpenTrace): Cost | undefined =>
  prices || billed.length === 0 ? totalCost(billed, prices ?? {}) : undefined;

const countOf = (category: string) => (trace: OpenTrace) =>
  trace.tree.nodes.filter(({ row }) => row.category === category).length;

const tokensOf =
  (kind: "inputTokens" | "outputTokens") =>
  ({ billed }: OpenTrace) =>
    billed.length === 0 ? 0 : billed.reduce<Usage>((sum, { row }) => addUsage(sum, row.usage), {})[kind];

const FIGURES: { label: string; of(trace: OpenTrace): number | undefined; format(value: number): string }[] = [
  { label: "Duration", of: ({ totals: { startMs, endMs } }) => endMs && endMs - startMs, format: formatDuration },
  { label: "Input tokens", of: tokensOf("inputTokens"), format: formatTokens },
  { label: "Output tokens", of: tokensOf("outputTokens"), format: formatTokens },
  { label: "Model calls", of: countOf("model"), format: formatNumber },
  { label: "Tool calls", of: countOf("tool"), format: formatNumber },
  { label: "Errors", of: ({ failures }) => failures.causes.length, format: formatNumber },
];

export function Totals({ a, b, pairs }: { a: Side; b: Side; pairs: ComparedPair[] }) {
  // A call that was not really made is no saving, so it and its counterpart are left out of both bills.
  const unspent = new Set(pairs.flatMap((pair) => (pair.isStoodIn ? [pair.a, pair.b] : [])));
  const traces = [a, b].map(({ trace }) => ({ ...trace, billed: trace.billed.filter((node) => !unspent.has(node)) }));
  const stoodIn = pairs.filter(({ a, b }) => wasStoodIn(a?.row) || wasStoodIn(b?.row)).length;
  const costs = traces.map(costOf);
  // Two lower bounds say nothing about the difference.
  const [usdA, usdB] = costs.map((cost) => (cost?.unpricedCalls === 0 ? cost.usd : undefined));
  const figures = FIGURES.flatMap(({ label, of, format }) => {
    const values = traces.map(of);
    const isDuration = label === "Duration";
    if (!isDuration && !values.some(Boolean)) return [];
    return (
      <Figure
        key={label}
        label={label}
        values={values.map((value) => (value === undefined ? "unknown" : format(value)))}
      >
        {!(isDuration && stoodIn > 0) && <Delta a={values[0]} b={values[1]} format={format} withShare />}
      </Figure>
    );
  });
  return (
    <div className="shrink-0 border-b px-4 py-2.5">
      <dl aria-label="Totals" className="flex flex-wrap gap-x-8 gap-y-2 tabular-nums">
        {figures}
        {traces.some(({ billed }) => billed.length > 0) && (
          <Figure label="Cost" values={costs.map((cost) => (cost ? formatCost(cost) : "unknown"))}>
            <Delta a={usdA} b={usdB} format={formatUsd} withShare />
          </Figure>
        )}
        <Code a={a.listing} b={b.listing} />
      </dl>
      {stoodIn > 0 && (
        <p className="mt-1.5 text-faint text-xs">
          Tokens and cost leave out, on both sides, {formatCount(stoodIn, "call")} replayed or answered by hand.
          Durations that include one are not compared.
        </p>
      )}
    </div>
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
