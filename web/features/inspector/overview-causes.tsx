import { explain } from "../../../server/protocol/failure.ts";
import type { Run } from "../../../server/protocol/run.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { useRun } from "../../state/use-run.ts";
import { formatDuration } from "../../ui/format.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { ErrorView } from "./error-view.tsx";
import { Paged } from "./paged.tsx";
import { Section } from "./section.tsx";
import { SpanError } from "./span-error.tsx";
import { SpanLink } from "./span-link.tsx";
import { useSpanDetail } from "./use-span-detail.ts";

export function Causes({ trace }: { trace: OpenTrace }) {
  const [first, ...others] = trace.failures.causes;
  const span = useSpanDetail(trace.traceId, first.row).data?.span;
  const hasRecovered = trace.run
    ? trace.run.status === "completed"
    : trace.tree.roots.every(({ row }) => !row.parentId && row.endMs !== undefined && !row.error);
  const toLink = (node: SpanNode) => (
    <SpanLink key={node.row.id} tree={trace.tree} node={node}>
      +{formatDuration(node.row.startMs - trace.totals.startMs)}
    </SpanLink>
  );
  return (
    <>
      <Section title="First cause" aside={hasRecovered && "The run recovered"}>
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

/** Why a run ended badly when none of its spans failed, as when its process was killed. */
export function RunError({ run: { id, status } }: { run: Run }) {
  const { error } = useRun(status === "failed" || status === "interrupted" ? id : undefined).view;
  return error && <ErrorView type={error.type} message={explain(error)} />;
}
