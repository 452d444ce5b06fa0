import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { EmptyState } from "../../ui/empty-state.tsx";

interface DebugPanelProps {
  /** The selected run, by default the latest. Absent until the conversation has one. */
  run?: Run;
  /** The frame's maximise and hide buttons, for the right end of the panel's top bar. */
  controls: ReactNode;
}

export function DebugPanel({ run, controls }: DebugPanelProps) {
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-11 shrink-0 items-center justify-end border-b px-2">{controls}</div>
      <EmptyState icon={Activity} title={run?.title ?? "No run yet"} />
    </div>
  );
}
