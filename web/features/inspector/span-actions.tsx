import type { ComponentType } from "react";
import type { SpanNode } from "../../../server/trace/tree.ts";
import { CopyButton } from "../../ui/copy-button.tsx";
import type { OpenTrace } from "../debug/open-trace.ts";
import { BreakpointButton, ForkButton } from "../debugger/span-actions.tsx";

export interface SpanActionProps {
  trace: OpenTrace;
  node: SpanNode;
}

const CopyLink = () => <CopyButton label="Copy link to this span" text={() => location.href} />;

/** The small buttons in the inspector's header. One that does not apply to a span renders nothing. */
export const SPAN_ACTIONS: Record<string, ComponentType<SpanActionProps>> = { ForkButton, BreakpointButton, CopyLink };
