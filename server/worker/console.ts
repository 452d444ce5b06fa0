import { format } from "node:util";
import { context } from "@opentelemetry/api";
import { isContentForbidden, type Panel } from "../runtime/telemetry/panel.ts";
import { processWantsContent } from "../runtime/telemetry/telemetry.ts";
import { SEVERITY } from "../trace/span.ts";

const LEVELS = { ...SEVERITY, log: SEVERITY.info };

/** Also records console output as log records of the span that wrote it. */
export function captureConsole({ loggerProvider, showsContent }: Panel): void {
  if (!showsContent) return;
  const logger = loggerProvider.getLogger("console");
  for (const [method, severityNumber] of Object.entries(LEVELS) as [keyof typeof LEVELS, number][]) {
    const print = console[method];
    console[method] = (...values: unknown[]) => {
      print(...values);
      // The entity's own `.env` may say what the server's does not.
      if (processWantsContent() !== false && !isContentForbidden(context.active()))
        logger.emit({ eventName: "console", severityNumber, body: format(...values) });
    };
  }
}
