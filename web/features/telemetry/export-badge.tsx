import { Badge } from "../../ui/badge.tsx";
import { worstState } from "./export-states.ts";
import { useTelemetryStatus } from "./queries.ts";

/** On every page, says that data leaves this machine, and whether it arrives. */
export function ExportBadge() {
  const { exports = [], forwardsContent } = useTelemetryStatus().data ?? {};
  const state = worstState(exports);
  if (!state) return null;
  const hosts = [...new Set(exports.map(({ endpoint }) => new URL(endpoint).host))].join(", ");
  return (
    <Badge tone={state.tone} className="ml-auto" title={`To ${hosts}, ${forwardsContent ? "with" : "without"} content`}>
      {state.tone === "neutral" ? "Export on" : state.label}
    </Badge>
  );
}
