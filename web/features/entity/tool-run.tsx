import { Square } from "lucide-react";
import { explain } from "../../../server/protocol/failure.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { useRun } from "../../state/use-run.ts";
import { Button } from "../../ui/button.tsx";
import { ValueView } from "../../ui/code-view.tsx";
import { formatDuration } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { RunStatusIcon, statusLabel } from "../../ui/run-status.tsx";
import { cancelRun } from "../chat/run-actions.ts";

/** How a tool that was run alone is getting on. */
export function ToolRun({ run }: { run: Run }) {
  const { status, items, error, startedAt, haltedAt } = useRun(run.id).view;
  const output = items.find((item) => item.kind === "output");
  return (
    <section aria-label="Result" aria-live="polite" className="flex flex-col gap-2">
      {output && <ValueView value={output.data} />}
      {error && (
        <Notice tone="danger" title={error.type}>
          {explain(error)}
        </Notice>
      )}
      <div className="flex min-h-6 items-center gap-1.5 text-faint text-xs tabular-nums">
        <RunStatusIcon status={status} />
        {statusLabel(status)}
        {startedAt && haltedAt && ` · ${formatDuration(haltedAt - startedAt)}`}
        {status === "running" && (
          <Button variant="ghost" icon={Square} onClick={() => cancelRun(run.id)}>
            Stop
          </Button>
        )}
      </div>
    </section>
  );
}
