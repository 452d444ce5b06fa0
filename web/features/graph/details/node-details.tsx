import { explain } from "../../../../server/protocol/failure.ts";
import { contentOf } from "../../../../server/trace/content.ts";
import { durationOf, type Visit } from "../../../../server/trace/graph/activity.ts";
import { listNames } from "../../../../server/trace/graph/explain.ts";
import type { GraphNode } from "../../../../server/trace/graph/shape.ts";
import type { GraphState, NodeState } from "../../../../server/trace/graph/state.ts";
import { select, useNarrowToSpan } from "../../../state/selection.ts";
import { CodeView, ValueView } from "../../../ui/code-view.tsx";
import { formatDuration } from "../../../ui/format.ts";
import { Notice } from "../../../ui/notice.tsx";
import { Section } from "../../inspector/section.tsx";
import { useSpanDetail } from "../../inspector/use-span-detail.ts";
import { NODE_LOOKS } from "../looks.ts";
import { Sheet, usePager } from "./sheet.tsx";

interface NodeDetailsProps {
  node: GraphNode;
  state: GraphState;
  traceId?: string;
  hasRun: boolean;
}

/** Each call of an executor: what it got, and what came of it. */
export function NodeDetails({ node, state, traceId, hasRun }: NodeDetailsProps) {
  const { status, visits, awaited } = state.nodes.get(node.path) as NodeState;
  const [visit, pager] = usePager(visits, "visit");
  const { icon: Icon, tone } = NODE_LOOKS[status];
  const { description, input_type } = node.executor;
  useNarrowToSpan(visit?.row?.id);
  const title = (
    <>
      {hasRun && <Icon className={tone} />}
      <span className="truncate">{node.path}</span>
    </>
  );
  return (
    <Sheet label="Executor details" title={title} tools={pager} onClose={() => select(undefined)}>
      {description && <p className="text-muted">{description}</p>}
      {awaited && <Notice tone="warning">Its fan-in is still waiting for {listNames(awaited)}.</Notice>}
      {visit && <VisitView visit={visit} traceId={traceId} />}
      {!visit && !awaited && (
        <p className="text-muted">
          {hasRun ? "It has not run. Select an edge that leads here to see why." : "Run the workflow to see its calls."}
        </p>
      )}
      {!visit && input_type && (
        <Section title="Takes">
          <code className="text-xs">{input_type}</code>
        </Section>
      )}
    </Sheet>
  );
}

function VisitView({ visit, traceId }: { visit: Visit; traceId?: string }) {
  const { step, status, text, error, row } = visit;
  // A visit that is known from its span alone has its content there.
  const detail = useSpanDetail(traceId, "input" in visit ? undefined : row).data;
  const { input, output } = detail ? contentOf(detail) : { input: visit.input, output: visit.produced ?? undefined };
  const cause = error ? explain(error) : detail?.span.status?.message;
  const durationMs = durationOf(visit);
  return (
    <>
      <p className="text-faint text-xs tabular-nums">
        {NODE_LOOKS[status].label} in superstep {step}
        {durationMs !== undefined && ` · ${formatDuration(durationMs)}`}
      </p>
      {status === "failed" && (
        <Notice tone="danger" title={error?.type ?? row?.error}>
          {cause}
        </Notice>
      )}
      {text && (
        <Section title="Said">
          <CodeView text={text} />
        </Section>
      )}
      {input !== undefined && (
        <Section title="Received">
          <ValueView value={input} />
        </Section>
      )}
      {output !== undefined && (
        <Section title="Sent and output">
          <ValueView value={output} />
        </Section>
      )}
    </>
  );
}
