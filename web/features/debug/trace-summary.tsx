import clsx from "clsx";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { memo, useDeferredValue } from "react";
import { addCost, NO_COST } from "../../../server/trace/cost.ts";
import { select } from "../../state/selection.ts";
import { setParams } from "../../state/url.ts";
import { isHeld, useRun } from "../../state/use-run.ts";
import { Button } from "../../ui/button.tsx";
import { formatCost, formatCount, formatDuration, formatTime, formatUsage } from "../../ui/format.ts";
import { RunStatusIcon, statusLabel } from "../../ui/run-status.tsx";
import { Tooltip } from "../../ui/tooltip.tsx";
import { Elapsed } from "../inspector/span-label.tsx";
import type { OpenTrace } from "./open-trace.ts";
import { selectSpan, useSelectedSpan } from "./selected-span.ts";
import { TRACE_ACTIONS, type TraceActionProps } from "./trace-actions.tsx";
import { useHotkey } from "./use-hotkey.ts";
import { useRemarks } from "./use-remarks.ts";

function inTimeline(changeSelection: () => void): void {
  setParams({ view: undefined });
  changeSelection();
}

/** One line: how the run ended, what it took, and what can be done with it. */
export function TraceSummary({ trace, isPage }: TraceActionProps) {
  const { run, totals, tree, failures, costs } = trace;
  // The buttons must not hold up the rows.
  const deferred = useDeferredValue<OpenTrace | null>(trace, null);
  const remarks = useRemarks(trace);
  const cost = costs && tree.roots.reduce((sum, { index }) => addCost(sum, costs[index]), NO_COST);
  const hasSpans = totals.spanCount > 0;
  const { startMs, endMs } = hasSpans ? totals : { startMs: run?.startedAt, endMs: run?.haltedAt };
  const usage = hasSpans
    ? { inputTokens: totals.inputTokens ?? undefined, outputTokens: totals.outputTokens ?? undefined }
    : run?.usage;
  const hasTokens = (usage?.inputTokens ?? usage?.outputTokens) !== undefined;
  return (
    <div className="@container flex min-h-9 shrink-0 flex-wrap items-center gap-x-2.5 border-b py-1 pr-1.5 pl-3 text-xs tabular-nums">
      {startMs !== undefined && (
        <span className="flex items-center gap-1.5 font-medium" title={`Started ${formatTime(startMs)}`}>
          <Status trace={trace} isOpen={endMs === undefined} />
          {endMs === undefined ? <Elapsed sinceMs={startMs} /> : formatDuration(endMs - startMs)}
        </span>
      )}
      {hasTokens && <span className={clsx("text-muted", hasSpans && "@max-md:hidden")}>{formatUsage(usage)}</span>}
      {cost && (cost.usd > 0 || cost.unpricedCalls === 0) && <span className="text-muted">{formatCost(cost)}</span>}
      {failures.causes.length > 0 && <ErrorsButton trace={trace} />}
      {remarks.length > 0 && (
        <Button
          size="sm"
          variant="ghost"
          icon={TriangleAlert}
          className="-mx-1.5 text-warning!"
          onClick={() => inTimeline(() => select(undefined))}
        >
          <Count count={remarks.length} noun="finding" />
        </Button>
      )}
      <div className="ml-auto flex items-center gap-0.5">
        {deferred && <Actions trace={deferred} isPage={isPage} />}
      </div>
    </div>
  );
}

/** Only the run's log tells of a breakpoint. It changes with every token, so nothing larger follows it. */
function Status({ trace: { run, totals, tree }, isOpen }: { trace: OpenTrace; isOpen: boolean }) {
  const { view } = useRun(run?.status === "running" ? run.id : undefined);
  const hasFailed = tree.roots.some(({ row }) => row.error);
  const status = isHeld(view) ? "held" : (run?.status ?? (isOpen ? "running" : hasFailed ? "failed" : "completed"));
  return (
    <>
      <RunStatusIcon status={status} hadErrors={run?.hadErrors || totals.errorCount > 0} />
      {status !== "running" && status !== "completed" && (
        <span aria-hidden className={status === "held" ? "@max-lg:hidden" : "@max-2xl:hidden"}>
          {statusLabel(status)}
        </span>
      )}
    </>
  );
}

const Actions = memo((props: TraceActionProps) =>
  Object.entries(TRACE_ACTIONS).map(([name, Action]) => <Action key={name} {...props} />),
);

/** In a narrow panel, the icon has to stand for the noun. */
function Count({ count, noun }: { count: number; noun: string }) {
  const [number, word] = formatCount(count, noun).split(" ");
  return (
    <span>
      {number} <span className="@max-xl:sr-only">{word}</span>
    </span>
  );
}

function ErrorsButton({ trace: { tree, failures } }: { trace: OpenTrace }) {
  const { causes } = failures;
  const selected = useSelectedSpan(tree);
  const next = causes[(selected ? causes.indexOf(selected) + 1 : 0) % causes.length];
  const goToNext = () => inTimeline(() => selectSpan(tree, next));
  useHotkey("e", goToNext);
  return (
    <Tooltip content="Go to the first cause, then to the next (E)">
      <Button size="sm" variant="ghost" icon={CircleAlert} className="-mx-1.5 text-danger!" onClick={goToNext}>
        <Count count={causes.length} noun="error" />
      </Button>
    </Tooltip>
  );
}
