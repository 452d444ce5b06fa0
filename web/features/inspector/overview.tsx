import { useMemo } from "react";
import { selfTimeOf, splitTime } from "../../../server/trace/time.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { formatDuration } from "../../ui/format.ts";
import { type OpenTrace, wholeOf } from "../debug/open-trace.ts";
import { Paged } from "./paged.tsx";
import { Nothing, Section, Sections } from "./section.tsx";
import { ShareBar } from "./share-bar.tsx";
import { SpanError } from "./span-error.tsx";
import { SpanLink } from "./span-link.tsx";
import { useSpanDetail } from "./use-span-detail.ts";

const SLOWEST_COUNT = 5;

/** The run as a whole: what failed, what looks wrong, and where its time and tokens went. */
export function Overview({ trace }: { trace: OpenTrace }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div tabIndex={0} className="h-full overflow-y-auto">
      <h2 className="sr-only">Overview</h2>
      <Sections>
        {trace.failures.causes.length > 0 && <Causes trace={trace} />}
        {trace.tree.nodes.length > 0 ? <Time trace={trace} /> : <Nothing>Select a row to inspect it.</Nothing>}
      </Sections>
    </div>
  );
}

function Causes({ trace }: { trace: OpenTrace }) {
  const [first, ...others] = trace.failures.causes;
  const span = useSpanDetail(trace.traceId, first.row).data?.span;
  const toLink = (node: SpanNode) => (
    <SpanLink key={node.row.id} tree={trace.tree} node={node}>
      +{formatDuration(node.row.startMs - trace.totals.startMs)}
    </SpanLink>
  );
  return (
    <>
      <Section title="First cause" aside={trace.run?.status === "completed" && "The run recovered"}>
        {toLink(first)}
        {span && <SpanError trace={trace} span={span} type={first.row.error ?? ""} />}
      </Section>
      {others.length > 0 && (
        <Section title="Later failures">
          <div className="flex flex-col">
            <Paged items={others} size={3}>
              {toLink}
            </Paged>
          </div>
        </Section>
      )}
    </>
  );
}

function Time({ trace: { tree, totals } }: { trace: OpenTrace }) {
  const { split, slowest } = useMemo(() => {
    const whole = wholeOf(totals);
    const slowest: { node: SpanNode; selfMs: number }[] = [];
    for (const node of tree.nodes) {
      // A session's own time is spent waiting for a person.
      if (node.row.name === "workflow.session" || node.row.tags?.["devui.waiting"]) continue;
      const selfMs = selfTimeOf(node, whole.endMs);
      if (selfMs <= (slowest[SLOWEST_COUNT - 1]?.selfMs ?? 0)) continue;
      slowest.push({ node, selfMs });
      slowest.sort((a, b) => b.selfMs - a.selfMs).splice(SLOWEST_COUNT);
    }
    return { split: splitTime(tree, whole), slowest };
  }, [tree, totals]);
  const shares = [
    { label: "Model", value: split.model, color: "model" },
    { label: "Tools", value: split.tools, color: "tool" },
    { label: "Waiting for a human", value: split.waiting, color: "warning" },
    { label: "The rest", value: split.other, color: "routing" },
  ];
  return (
    <>
      <Section title="Where the time went">
        <ShareBar shares={shares} format={formatDuration} />
      </Section>
      <Section title="Slowest spans" aside="self time">
        <div className="flex flex-col">
          {slowest.map(({ node, selfMs }) => (
            <SpanLink key={node.row.id} tree={tree} node={node}>
              {formatDuration(selfMs)}
            </SpanLink>
          ))}
        </div>
      </Section>
    </>
  );
}
