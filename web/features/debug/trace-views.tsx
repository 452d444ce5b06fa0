import type { ComponentType } from "react";
import { Inspector } from "../inspector/inspector.tsx";
import { Timeline } from "../timeline/timeline.tsx";
import { MasterDetail } from "./master-detail.tsx";
import { NoSpans, NoTrace } from "./no-trace.tsx";
import type { OpenTrace } from "./open-trace.ts";
import { RawEvents } from "./raw-events.tsx";
import { ToolCalls } from "./tool-calls.tsx";

type View = ComponentType<{ trace: OpenTrace }>;

interface TraceViewTab {
  /** The value of `?view=`. */
  id: string;
  label: string;
  view: View;
  /** `isPage` is true on a trace's own page, and false beside the chat. */
  isOffered?(trace: OpenTrace, isPage: boolean): boolean;
}

/** A view that selects things, with the inspector to show them. */
const inspected =
  (Master: View): View =>
  ({ trace }) => (
    <MasterDetail detail={<Inspector trace={trace} />}>
      <Master trace={trace} />
    </MasterDetail>
  );

const InspectedTimeline = inspected(Timeline);

function TimelineView({ trace }: { trace: OpenTrace }) {
  if (!trace.traceId) return <NoTrace hasRun />;
  // The frame stands before the spans arrive, so that they have only their rows to render.
  const expectsSpans = trace.isLoading || trace.run?.status === "running";
  return expectsSpans || trace.tree.nodes.length > 0 ? <InspectedTimeline trace={trace} /> : <NoSpans />;
}

/** The tabs of a trace. The first is the default. */
export const TRACE_VIEWS: TraceViewTab[] = [
  { id: "timeline", label: "Timeline", view: TimelineView },
  { id: "tools", label: "Tool calls", view: inspected(ToolCalls) },
  { id: "events", label: "Events", view: RawEvents, isOffered: ({ run }) => run !== undefined },
];
