import type { ExportStatus } from "../../../server/protocol/telemetry.ts";
import type { Tone } from "../../ui/badge.tsx";

/** From the one that most needs attention to the one that needs least. */
export const EXPORT_STATES: Record<ExportStatus["state"], { label: string; tone: Tone }> = {
  failing: { label: "Failing", tone: "danger" },
  retrying: { label: "Retrying", tone: "warning" },
  ok: { label: "Sending", tone: "success" },
  idle: { label: "Nothing yet", tone: "neutral" },
  unsupported: { label: "Not taken", tone: "neutral" },
};

export const worstState = (exports: ExportStatus[]) =>
  Object.entries(EXPORT_STATES).find(([state]) => exports.some((status) => status.state === state))?.[1];
