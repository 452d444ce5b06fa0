import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import { DEVUI, type EdgeGroupType } from "../../../../server/protocol/workflow.ts";
import { contentOf } from "../../../../server/trace/content.ts";
import type { Delivery } from "../../../../server/trace/graph/activity.ts";
import { type Explanation, explainDelivery, listNames } from "../../../../server/trace/graph/explain.ts";
import type { GraphEdge } from "../../../../server/trace/graph/shape.ts";
import { type EdgeState, type GraphState, outcomeAt } from "../../../../server/trace/graph/state.ts";
import { textAt } from "../../../../server/trace/span.ts";
import type { SpanTree } from "../../../../server/trace/tree.ts";
import { select, useNarrowToSpan } from "../../../state/selection.ts";
import { Badge } from "../../../ui/badge.tsx";
import { ValueView } from "../../../ui/code-view.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { Section } from "../../inspector/section.tsx";
import { useSpanDetail } from "../../inspector/use-span-detail.ts";
import { tally } from "../edges.tsx";
import { EDGE_LOOKS } from "../looks.ts";
import { Sheet, usePager } from "./sheet.tsx";

interface EdgeDetailsProps {
  edge: GraphEdge;
  state: GraphState;
  tree: SpanTree;
  traceId?: string;
  hasRun: boolean;
}

const KINDS: Partial<Record<EdgeGroupType, string>> = {
  FanOutEdgeGroup: "Fan-out",
  SwitchCaseEdgeGroup: "Switch",
  FanInEdgeGroup: "Fan-in",
};

/** Each message that was offered to an edge, and why it went or did not. */
export function EdgeDetails(props: EdgeDetailsProps) {
  const { edge, state } = props;
  const own = state.edges.get(edge.key) as EdgeState;
  const telling = own.deliveries.findLastIndex((delivery) => outcomeAt(delivery, state.step) === own.outcome);
  const [delivery, pager] = usePager(own.deliveries, "message", telling);
  useNarrowToSpan(delivery?.row.id);
  const title = (
    <>
      <span className="truncate">{edge.from.executor.id}</span>
      <ArrowRight aria-label="to" className="text-faint" />
      <span className="truncate">{edge.to.executor.id}</span>
      {KINDS[edge.group.type] && <Badge>{KINDS[edge.group.type]}</Badge>}
    </>
  );
  return (
    <Sheet label="Edge details" title={title} tools={pager} onClose={() => select(undefined)}>
      {delivery ? <DeliveryView {...props} delivery={delivery} /> : <Unused {...props} />}
      {own.deliveries.length > 1 && <p className="text-faint text-xs">In all: {tally(own)}.</p>}
    </Sheet>
  );
}

function Unused({ edge: { from, condition, group }, state, traceId, hasRun }: EdgeDetailsProps) {
  const source = listNames([from.executor.id]);
  const hasSourceRun = state.nodes.get(from.path)?.visits.length !== 0;
  let why = hasSourceRun
    ? `No message from ${source} has reached this edge.`
    : `No message came: ${source} has not run.`;
  if (!traceId) why = "Deliveries are read from spans. Switch tracing on and run it again.";
  if (!hasRun) why = "Run the workflow to see what this edge delivers.";
  const rule = condition ?? group.selector;
  return (
    <>
      <p className="text-muted">{why}</p>
      {rule && (
        <Section title={condition ? "Condition" : "Selector"}>
          <code className="text-xs">{rule}</code>
        </Section>
      )}
    </>
  );
}

function DeliveryView({ edge, delivery, state, tree, traceId }: EdgeDetailsProps & { delivery: Delivery }) {
  const { row, sendId, reason, releasedBy } = delivery;
  const outcome = outcomeAt(delivery, state.step);
  const { step } = (outcome === "delivered" && releasedBy) || delivery;
  const send = tree.byId.get(sendId ?? "")?.row;
  const { summary, conditions, types } = explainDelivery(edge, delivery, state, send);
  const { icon: Icon, label, tone } = EDGE_LOOKS[outcome];
  // Rows hold no content, so the message and what was said about it are fetched.
  const sent = useSpanDetail(traceId, send).data;
  const routed = useSpanDetail(traceId, row.error || reason === "type" ? row : undefined).data?.span;
  const message = sent && contentOf(sent).input;
  const prefix = `${edge.to.executor.id}: `;
  const issues = textAt(routed?.attributes ?? {}, DEVUI.MISMATCH)?.split("\n");
  const issue = issues?.find((line) => line.startsWith(prefix))?.slice(prefix.length);
  return (
    <>
      <p>
        <span className={clsx("mr-1.5 font-medium", tone)}>
          <Icon className="mr-1 inline align-[-2px]" strokeWidth={2.5} />
          {label} in superstep {step}.
        </span>
        {summary}
      </p>
      {routed?.status?.message && <Notice tone="danger">{routed.status.message}</Notice>}
      {conditions.length > 0 && <Conditions conditions={conditions} edge={edge} />}
      {edge.group.selector && (
        <Section title="Selector">
          <code className="text-xs">{edge.group.selector}</code>
        </Section>
      )}
      {types && (
        <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-3 gap-y-0.5 text-xs">
          {Object.entries({ Expected: types.expected, Actual: types.actual, Problem: issue }).map(
            ([name, value]) =>
              value && (
                <div key={name} className="contents">
                  <dt className="section-title">{name}</dt>
                  <dd className="font-mono">{value}</dd>
                </div>
              ),
          )}
        </dl>
      )}
      <Section title="Message">
        {message !== undefined && <ValueView value={message} />}
        {message === undefined && (sent || !send) && (
          <p className="text-faint text-xs">
            {send
              ? `A message of type ${send.tags?.["message.type"] ?? "unknown"}. Its content was not recorded.`
              : "This trace has no span of its sending. In a fork, it comes from the checkpoint."}
          </p>
        )}
      </Section>
    </>
  );
}

function Conditions({ conditions, edge }: Pick<Explanation, "conditions"> & { edge: GraphEdge }) {
  const isSwitch = edge.group.type === "SwitchCaseEdgeGroup";
  return (
    <Section title={isSwitch ? "Cases, as they were tested" : "Condition"}>
      <ul className="divide-y rounded-md border text-xs">
        {conditions.map(({ name, target, result }) => (
          <li key={target} className="flex items-center gap-2 py-1 pr-1 pl-2.5">
            <code className="min-w-0 flex-1">{name}</code>
            {isSwitch && <span className="max-w-1/3 truncate text-faint">→ {target}</span>}
            <Badge tone={result === "true" ? "success" : result === "false" ? "neutral" : "danger"}>{result}</Badge>
          </li>
        ))}
      </ul>
    </Section>
  );
}
