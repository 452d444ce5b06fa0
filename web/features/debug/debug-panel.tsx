import type { ReactNode } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { NoTrace } from "./no-trace.tsx";
import { TraceView } from "./trace-view.tsx";

interface DebugPanelProps {
  /** The selected run, by default the latest. Absent until the conversation has one. */
  run?: Run;
  /** The frame's maximise and hide buttons, for the right end of the panel's top bar. */
  controls: ReactNode;
}

export function DebugPanel({ run, controls }: DebugPanelProps) {
  const renderBar = (start: ReactNode) => (
    <div className="flex h-11 shrink-0 items-center justify-between gap-2 border-b px-1.5">
      {start}
      {controls}
    </div>
  );
  if (run) return <TraceView traceId={run.traceId} run={run} renderBar={renderBar} />;
  return (
    <div className="flex h-full flex-col">
      {renderBar(<span className="pl-2 font-medium text-faint text-xs">Debug</span>)}
      <NoTrace hasRun={false} />
    </div>
  );
}
