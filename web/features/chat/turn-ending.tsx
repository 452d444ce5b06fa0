import { Activity } from "lucide-react";
import { use } from "react";
import { explain } from "../../../server/protocol/failure.ts";
import { toText } from "../../../server/protocol/json.ts";
import type { Run } from "../../../server/protocol/run.ts";
import type { Item, RunView } from "../../../server/protocol/run-view.ts";
import { revealPanel } from "../../state/panel.ts";
import { isHeld, isOver } from "../../state/use-run.ts";
import { IconButton } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { formatDuration, formatTime, formatUsage } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { RunStatusIcon, statusLabel } from "../../ui/run-status.tsx";
import { ResendButtons } from "../debugger/lazy.tsx";
import { TurnContext } from "./turn-context.ts";

const isResult = (item: Item) => item.kind === "output" && !item.intermediate;
const isReply = (item: Item) => isResult(item) || item.kind === "file" || (item.kind === "text" && item.text !== "");

/** Says so when a run did not end with an answer. */
export function Ending({ view, isWorkflow }: { view: RunView; isWorkflow: boolean }) {
  const { isDeveloper } = use(TurnContext);
  const { status, error, items, input } = view;
  const cause = error && explain(error);
  if (status === "failed") {
    // The branches that the failure aborted have errors too, and so have the sub-workflows around it.
    const step = items.findLast((item) => item.kind === "step" && item.error?.message === error?.message);
    const where = step ? ` in ${step.executorId}` : "";
    return (
      <Notice tone="danger" title={isDeveloper ? `The run failed${where}: ${error?.type ?? "Error"}` : undefined}>
        <p className="max-h-60 overflow-y-auto whitespace-pre-wrap">{cause}</p>
      </Notice>
    );
  }
  if (status === "interrupted") {
    return (
      <Notice tone="warning" title="The run was interrupted">
        {cause ?? "Its process ended before it did. Run it again."}
      </Notice>
    );
  }
  if (status !== "completed" || view.hasStreamedOutput || items.some(input?.kind === "value" ? isResult : isReply))
    return null;
  if (!isWorkflow) return <Notice>The agent finished without a reply.</Notice>;
  return (
    <Notice title="The workflow finished with no output">
      {isDeveloper &&
        "No executor passed a result to ctx.output(), or outputFrom leaves it out. The graph shows where the last message went."}
    </Notice>
  );
}

function replyOf({ items }: RunView): string {
  const results = items.filter(isResult);
  return (results.length > 0 ? results : items)
    .flatMap((item) => (item.kind === "text" ? [item.text] : item.kind === "output" ? [toText(item.data)] : []))
    .join("\n\n");
}

export function TurnFooter({ run, view }: { run: Run; view: RunView }) {
  const { isDeveloper } = use(TurnContext);
  const { status, startedAt, haltedAt, waitedMs, usage, items } = view;
  const isDone = isOver(status);
  // The notice above has already named the other endings.
  const isNamed = status === "running" || status === "paused" || status === "cancelled";
  // A workflow that called no model has no tokens to be unsure of.
  const usedModel = usage.inputTokens !== undefined || items.some(({ kind }) => kind === "text" || kind === "tool");
  const waiting = waitedMs > 0 ? ` (${formatDuration(waitedMs)} waiting for you)` : "";
  const shownStatus = isHeld(view) ? "held" : status;
  const facts = [
    isNamed && statusLabel(shownStatus),
    isDeveloper && status === "completed" && run.hadErrors && "Recovered from an error",
    isDeveloper && isDone && startedAt && haltedAt && formatDuration(haltedAt - startedAt) + waiting,
    isDeveloper && status !== "running" && usedModel && formatUsage(usage),
  ].filter(Boolean);

  return (
    <footer className="flex min-h-6 items-center gap-1.5 text-faint text-xs tabular-nums">
      {(isDeveloper || isNamed) && <RunStatusIcon status={shownStatus} hadErrors={run.hadErrors} />}
      {facts.length > 0 && <span title={formatTime(run.startedAt)}>{facts.join(" · ")}</span>}
      <div className="flex opacity-0 transition-opacity focus-within:opacity-100 group-last/turn:opacity-100 group-hover/turn:opacity-100 pointer-coarse:opacity-100">
        {isDone && items.some(isReply) && <CopyButton label="Copy reply" text={() => replyOf(view)} />}
        {isDeveloper && isDone && <ResendButtons run={run} view={view} />}
        {isDeveloper && <IconButton size="sm" icon={Activity} label="Inspect this run" onClick={revealPanel} />}
      </div>
    </footer>
  );
}
