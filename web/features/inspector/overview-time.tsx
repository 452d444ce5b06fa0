import { useMemo } from "react";
import { DEBUG_TAGS } from "../../../server/protocol/debug.ts";
import { criticalPath, timeOnPath } from "../../../server/trace/critical-path.ts";
import type { Interval } from "../../../server/trace/intervals.ts";
import { selfTimeOf, splitTime } from "../../../server/trace/time.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { formatDuration } from "../../ui/format.ts";
import { useNow } from "../../ui/use-now.ts";
import { type OpenTrace, wholeOf } from "../debug/open-trace.ts";
import { Paged } from "./paged.tsx";
import { Nothing, Section } from "./section.tsx";
import { ShareBar } from "./share-bar.tsx";
import { SpanLink } from "./span-link.tsx";

const SLOWEST_COUNT = 5;

interface TimeProps {
  trace: OpenTrace;
  whole: Interval;
}

/** An open span gains time without any news of it. The sections share one reading, so that their figures agree. */
export function useWhole(totals: OpenTrace["totals"]) {
  const nowMs = useNow(totals.endMs === undefined ? 1000 : 3_600_000);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `wholeOf` reads the clock
  return useMemo(() => wholeOf(totals), [totals, nowMs]);
}

export function TimeSplit({ trace: { tree, waits }, whole }: TimeProps) {
  const split = useMemo(() => splitTime(tree, whole, waits), [tree, whole, waits]);
  if (split.model + split.tools + split.waiting === 0) return null;
  const shares = [
    { label: "Model", value: split.model, color: "model" },
    { label: "Tools", value: split.tools, color: "tool" },
    { label: "Waiting for a human", value: split.waiting, color: "warning" },
    { label: "The rest", value: split.other, color: "routing" },
  ];
  return (
    <Section title="Where the time went" aside={split.model > 0 && split.tools > 0 && "overlaps count once"}>
      <ShareBar shares={shares} format={formatDuration} />
    </Section>
  );
}

/** The spans that the timeline draws solid, and why it is those. */
export function CriticalPath({ trace: { tree, waits }, whole }: TimeProps) {
  const { spans, waitingMs } = useMemo(() => timeOnPath(criticalPath(tree, whole), waits), [tree, whole, waits]);
  const hasSteps = spans.some(({ node }) => node.row.category === "executor");
  return (
    <Section title="Critical path" aside="time on the path">
      <Nothing>
        Only these spans held the run up; speeding up any other would not end it sooner. The path goes back from the
        end, along a link or else to whatever finished last.
        {hasSteps && " A step waits for the whole superstep before it, so there it goes to the slowest step."}
        {waitingMs > 0 && ` Another ${formatDuration(waitingMs)} went to waiting for a human.`}
      </Nothing>
      <div className="flex flex-col">
        <Paged items={spans} size={SLOWEST_COUNT}>
          {({ node, ms }) => (
            <SpanLink key={node.row.id} tree={tree} node={node}>
              {formatDuration(ms)}
            </SpanLink>
          )}
        </Paged>
      </div>
    </Section>
  );
}

export function SlowestSpans({ trace: { tree, waits }, whole }: TimeProps) {
  const { endMs } = whole;
  const slowest = useMemo(() => {
    const slowest: { node: SpanNode; selfMs: number }[] = [];
    for (const node of tree.nodes) {
      // Their own time is spent waiting for a person.
      if (waits.length > 0 && (node.row.name === "workflow.session" || node.row.tags?.[DEBUG_TAGS.WAITING])) continue;
      const selfMs = selfTimeOf(node, endMs);
      if (selfMs <= (slowest[SLOWEST_COUNT - 1]?.selfMs ?? 0)) continue;
      slowest.push({ node, selfMs });
      slowest.sort((a, b) => b.selfMs - a.selfMs).splice(SLOWEST_COUNT);
    }
    return slowest;
  }, [tree, endMs, waits]);
  return (
    <Section title="Slowest spans" aside="self time">
      <div className="flex flex-col">
        {slowest.map(({ node, selfMs }) => (
          <SpanLink key={node.row.id} tree={tree} node={node}>
            {formatDuration(selfMs)}
          </SpanLink>
        ))}
      </div>
    </Section>
  );
}
