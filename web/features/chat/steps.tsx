import clsx from "clsx";
import { memo, use } from "react";
import { explain } from "../../../server/protocol/failure.ts";
import { isWithin } from "../../../server/protocol/workflow.ts";
import { humanize } from "../../ui/humanize.ts";
import { RunStatusIcon, statusLabel } from "../../ui/run-status.tsx";
import type { Step } from "./arrange.ts";
import { Entries } from "./item-view.tsx";
import { Latest } from "./latest.tsx";
import { TurnContext } from "./turn-context.ts";

/** Most steps say nothing, and with the same empty list they are not rendered again. */
const NONE: Step["entries"] = [];

/** A workflow's progress: each visit to an executor, with what it said. */
export function Steps({ steps }: { steps: Step[] }) {
  return (
    // Anchoring to a step that slides out of the list would read as the user scrolling up.
    <section aria-label="Progress" className="flex flex-col text-sm [overflow-anchor:none]">
      <Latest items={steps}>
        {(step) => <StepView key={step.key} item={step.item} entries={step.entries.length > 0 ? step.entries : NONE} />}
      </Latest>
    </section>
  );
}

const StepView = memo(({ item, entries }: Omit<Step, "key">) => {
  const { isDeveloper, stops, target, select } = use(TurnContext);
  const { executorId = "", status, error } = item;
  const isSelected = target?.kind === "executor" && target.id === executorId;
  const isHeld = status === "running" && stops?.some((stop) => isWithin(stop.executorId, executorId));
  const row = "-ml-1.5 flex h-6.5 w-fit max-w-full items-center gap-2 rounded-md px-1.5 font-medium";
  const label = (
    <>
      <RunStatusIcon status={isHeld ? "held" : status === "stopped" ? "cancelled" : status} />
      <span className="truncate">{isDeveloper ? executorId : humanize(executorId)}</span>
      {isHeld && (
        <span aria-hidden className="shrink-0 font-normal text-faint text-xs">
          {statusLabel("held")}
        </span>
      )}
    </>
  );
  return (
    <div>
      {isDeveloper ? (
        <button
          type="button"
          aria-current={isSelected}
          onClick={() => select({ kind: "executor", id: executorId })}
          className={clsx(row, isSelected ? "bg-selected" : "hover:bg-hover")}
        >
          {label}
        </button>
      ) : (
        <p className={row}>{label}</p>
      )}
      <div className="ml-1.5 flex flex-col gap-2 border-l pt-0.5 pb-2 pl-3.75 empty:hidden">
        <Entries entries={entries} isActive={status === "running"} />
        {error && isDeveloper && <p className="wrap-anywhere line-clamp-3 text-danger">{explain(error)}</p>}
      </div>
    </div>
  );
});
