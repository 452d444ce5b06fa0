import { ArrowUpRight } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { comparedTexts, differingFields } from "../../../server/trace/compared-texts.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { buttonClass } from "../../ui/button.tsx";
import { CodeView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCost, formatDuration, formatUsage } from "../../ui/format.ts";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { TextDiff } from "../../ui/text-diff.tsx";
import type { OpenTrace } from "../debug/open-trace.ts";
import { tracePath } from "../history/queries.ts";
import { Nothing, Section, Sections } from "../inspector/section.tsx";
import { SpanIcon, SpanName } from "../inspector/span-label.tsx";
import { useSpanDetail } from "../inspector/use-span-detail.ts";
import { durationOf } from "./pair-list.tsx";
import type { ComparedPair } from "./use-comparison.ts";

function useTexts({ traceId }: OpenTrace, node: SpanNode | undefined) {
  const query = useSpanDetail(traceId, node?.row);
  const texts = useMemo(() => (node ? query.data && comparedTexts(node.row, query.data) : {}), [node, query.data]);
  return { query, texts };
}

/** How one step differs between the two traces. */
export function PairDetails({ a, b, pair }: { a: OpenTrace; b: OpenTrace; pair: ComparedPair }) {
  const before = useTexts(a, pair.a);
  const after = useTexts(b, pair.b);
  const waiting = [before, after].find(({ texts }) => !texts);
  return (
    <section aria-label="Differences" className="flex h-full flex-col">
      <h2 className="flex h-9 shrink-0 items-center gap-1.5 border-b px-3 font-medium">
        <SpanIcon row={pair.row} />
        <SpanName row={pair.row} />
      </h2>
      <div className="shrink-0 border-b py-1">
        <Facts side="A" sign="−" trace={a} node={pair.a} />
        <Facts side="B" sign="+" trace={b} node={pair.b} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <div key={pair.id} tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
        {waiting ? (
          <QueryFallback query={waiting.query} />
        ) : (
          <Texts before={before.texts ?? {}} after={after.texts ?? {}} />
        )}
      </div>
    </section>
  );
}

function Facts({ side, sign, trace, node }: { side: string; sign: string; trace: OpenTrace; node?: SpanNode }) {
  const ms = durationOf(node?.row);
  const usage = node && trace.usage.get(node);
  const cost = node && trace.costs?.[node.index];
  const facts = [
    ms === undefined ? "running" : formatDuration(ms),
    usage && formatUsage(usage),
    cost?.pricedCalls && formatCost(cost),
  ];
  return (
    <div className="flex h-6.5 items-center gap-2 pr-1.5 pl-3 text-xs tabular-nums">
      <span className={`w-6 shrink-0 font-medium font-mono ${side === "A" ? "text-warning" : "text-success"}`}>
        {sign} {side}
      </span>
      <span className="flex-1 truncate text-muted">
        {node ? facts.filter(Boolean).join(" · ") : "Did not take this step"}
      </span>
      {node && (
        <Link href={tracePath(trace.traceId ?? "", node.row.id)} className={buttonClass("ghost", "sm")}>
          Open in {side}
          <ArrowUpRight />
        </Link>
      )}
    </div>
  );
}

function Texts({ before, after }: Record<"before" | "after", Record<string, string>>) {
  const differing = differingFields(before, after);
  const equal = Object.keys(after).filter((field) => !differing.includes(field));
  return (
    <Sections>
      {differing.length === 0 && (
        <Nothing>
          {equal.length > 0 ? "Nothing that was recorded differs." : "This step has no content to compare."}
        </Nothing>
      )}
      {differing.map((field) => (
        <Section key={field} title={field}>
          <TextDiff before={before[field]} after={after[field]} />
        </Section>
      ))}
      {equal.length > 0 && (
        <div>
          {equal.map((field) => (
            <Disclosure key={field} summary={`${field}: same`}>
              <CodeView text={after[field]} />
            </Disclosure>
          ))}
        </div>
      )}
    </Sections>
  );
}
