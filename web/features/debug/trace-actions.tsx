import { MessageSquare, SquareArrowOutUpRight } from "lucide-react";
import type { ComponentType } from "react";
import { entityPath, goTo } from "../../state/url.ts";
import { IconButton } from "../../ui/button.tsx";
import { ReplayButton, SaveTestButton } from "../debugger/trace-actions.tsx";
import { CompareTrace, PinTrace } from "../history/trace-buttons.tsx";
import { ExportMenu } from "../telemetry/export-menu.tsx";
import type { OpenTrace } from "./open-trace.ts";

export interface TraceActionProps {
  trace: OpenTrace;
  /** True on a trace's own page, and false beside the chat. */
  isPage: boolean;
}

function OpenElsewhere({ trace: { traceId, run }, isPage }: TraceActionProps) {
  if (isPage) {
    const path = run && entityPath(run.entityId, { conversation: run.conversationId, run: run.id });
    return (
      path && <IconButton size="sm" icon={MessageSquare} label="Open the conversation" onClick={() => goTo(path)} />
    );
  }
  const open = () => goTo(`/traces/${traceId}`);
  return traceId && <IconButton size="sm" icon={SquareArrowOutUpRight} label="Open the trace's page" onClick={open} />;
}

/** The small buttons at the right of a trace's summary. One that does not apply to a trace renders nothing. */
export const TRACE_ACTIONS: Record<string, ComponentType<TraceActionProps>> = {
  ReplayButton,
  SaveTestButton,
  CompareTrace,
  PinTrace,
  ExportMenu,
  OpenElsewhere,
};
