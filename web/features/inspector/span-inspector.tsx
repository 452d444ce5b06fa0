import { useState } from "react";
import { DEBUG_TAGS } from "../../../server/protocol/debug.ts";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { Badge } from "../../ui/badge.tsx";
import { Boundary } from "../../ui/boundary.tsx";
import { QueryFallback } from "../../ui/query-fallback.tsx";
import { Tab, TabList, TabPanel, Tabs } from "../../ui/tabs.tsx";
import type { OpenTrace } from "../debug/open-trace.ts";
import { SpanAttributes } from "./attributes.tsx";
import { InspectorHeader } from "./inspector-header.tsx";
import { LogLines, SpanEvents } from "./records.tsx";
import { Sections } from "./section.tsx";
import { SPAN_ACTIONS } from "./span-actions.tsx";
import { SpanDetails } from "./span-details.tsx";
import { SpanFacts } from "./span-facts.tsx";
import { SpanIcon, SpanName } from "./span-label.tsx";
import { useSpanDetail } from "./use-span-detail.ts";

const STATES = {
  "devui.cancelled": "Cancelled",
  "devui.paused": "Paused",
  [DEBUG_TAGS.REPLAYED]: "Replayed",
  [DEBUG_TAGS.INJECTED]: "Answered by hand",
};

export function SpanInspector({ trace, node }: { trace: OpenTrace; node: SpanNode }) {
  const { row } = node;
  const query = useSpanDetail(trace.traceId, row);
  const detail = query.data;
  const [chosen, setChosen] = useState("details");
  const counts: Record<string, number | undefined> = { events: row.events?.length ?? 0, logs: detail?.logs.length };
  const tab = counts[chosen] === 0 ? "details" : chosen;

  const title = (
    <>
      <SpanIcon row={row} />
      <SpanName row={row} />
      {Object.entries(STATES).map(([tag, label]) => row.tags?.[tag] && <Badge key={tag}>{label}</Badge>)}
    </>
  );
  return (
    <Tabs value={tab} onValueChange={setChosen} className="flex h-full flex-col">
      <InspectorHeader title={title}>
        {Object.entries(SPAN_ACTIONS).map(([name, Action]) => (
          <Action key={name} trace={trace} node={node} />
        ))}
      </InspectorHeader>
      <SpanFacts trace={trace} node={node} />
      <TabList aria-label="About the span" className="border-b p-1.5">
        <Tab value="details">Details</Tab>
        <Tab value="attributes">Attributes</Tab>
        {counts.events !== 0 && (
          <Tab value="events" count={counts.events}>
            Events
          </Tab>
        )}
        {(!!counts.logs || tab === "logs") && (
          <Tab value="logs" count={counts.logs}>
            Logs
          </Tab>
        )}
      </TabList>
      <TabPanel key={row.id} value={tab} className="overflow-y-auto">
        <Boundary name="This span" resetKey={tab}>
          {!detail && <QueryFallback query={query} />}
          {detail && tab === "details" && <SpanDetails trace={trace} node={node} detail={detail} />}
          {detail && tab === "attributes" && <SpanAttributes span={detail.span} />}
          {detail && tab === "events" && <SpanEvents span={detail.span} />}
          {detail && tab === "logs" && (
            <Sections>
              <LogLines {...detail} />
            </Sections>
          )}
        </Boundary>
      </TabPanel>
    </Tabs>
  );
}
