import {
  Ban,
  Check,
  Circle,
  CircleCheck,
  CirclePause,
  CircleSlash,
  CircleX,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  X,
} from "lucide-react";
import type { Outcome } from "../../../server/trace/graph/activity.ts";
import type { NodeStatus } from "../../../server/trace/graph/state.ts";

interface Look {
  label: string;
  icon: LucideIcon;
  /** A text colour, which lines and icons inherit. */
  tone: string;
}

export const UNUSED_TONE = "text-[color-mix(in_srgb,var(--color-faint)_50%,var(--color-canvas))]";

/** Each outcome has its own icon and its own stroke, so that colour is never needed to tell them apart. */
export const EDGE_LOOKS: Record<Outcome, Look & { width: number; dashes?: string }> = {
  delivered: { label: "Delivered", icon: Check, tone: "text-success", width: 2 },
  buffered: { label: "Buffered", icon: Hourglass, tone: "text-warning", width: 2.5, dashes: "0.1 5" },
  dropped: { label: "Dropped", icon: Ban, tone: "text-faint", width: 1.25, dashes: "4 5" },
  failed: { label: "Failed", icon: X, tone: "text-danger", width: 2.5, dashes: "9 5 0.1 5" },
};

export const NODE_LOOKS: Record<NodeStatus, Look & { frame: string }> = {
  idle: { label: "Not run", icon: Circle, tone: "text-line-strong", frame: "border-line-strong" },
  running: {
    label: "Running",
    icon: LoaderCircle,
    tone: "animate-spin text-accent",
    frame: "border-accent ring-3 ring-accent/15",
  },
  completed: { label: "Completed", icon: CircleCheck, tone: "text-success", frame: "border-line-strong" },
  failed: { label: "Failed", icon: CircleX, tone: "text-danger", frame: "border-danger ring-3 ring-danger/15" },
  stopped: { label: "Stopped", icon: CircleSlash, tone: "text-faint", frame: "border-line-strong" },
  asking: {
    label: "Waiting for an answer",
    icon: CirclePause,
    tone: "text-warning",
    frame: "border-warning ring-3 ring-warning/15",
  },
  held: {
    label: "At a breakpoint",
    icon: CirclePause,
    tone: "text-warning",
    frame: "border-warning ring-3 ring-warning/15",
  },
  gathering: {
    label: "Waiting for messages",
    icon: Hourglass,
    tone: "text-warning",
    frame: "border-warning border-dashed",
  },
};
