import { CircleCheck, CirclePause, CircleSlash, CircleX, LoaderCircle, type LucideIcon, Unplug } from "lucide-react";
import type { RunStatus } from "../../server/protocol/events.ts";

/** `held` is running, as far as the server knows, but waits at a breakpoint. */
export type ShownStatus = RunStatus | "held";

const STATUSES: Record<ShownStatus | "recovered", { label: string; icon: LucideIcon; className: string }> = {
  running: { label: "Running", icon: LoaderCircle, className: "animate-spin text-accent" },
  held: { label: "At a breakpoint", icon: CirclePause, className: "text-warning" },
  paused: { label: "Waiting for you", icon: CirclePause, className: "text-warning" },
  completed: { label: "Completed", icon: CircleCheck, className: "text-success" },
  recovered: { label: "Completed after an error", icon: CircleCheck, className: "text-success" },
  failed: { label: "Failed", icon: CircleX, className: "text-danger" },
  cancelled: { label: "Stopped", icon: CircleSlash, className: "text-faint" },
  interrupted: { label: "Interrupted", icon: Unplug, className: "text-warning" },
};

export const statusLabel = (status: ShownStatus): string => STATUSES[status].label;

/** A run that recovered from an error keeps a red dot. */
export function RunStatusIcon({ status, hadErrors }: { status: ShownStatus; hadErrors?: boolean }) {
  const isRecovered = status === "completed" && hadErrors;
  const { label, icon: Icon, className } = STATUSES[isRecovered ? "recovered" : status];
  return (
    <span role="img" aria-label={label} title={label} className="relative inline-flex shrink-0">
      <Icon className={className} />
      {isRecovered && (
        <span className="absolute -top-0.5 -right-0.5 size-1.75 rounded-full bg-danger ring ring-canvas" />
      )}
    </span>
  );
}
