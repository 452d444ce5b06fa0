import clsx from "clsx";
import { memo, useMemo } from "react";
import type { RunInput } from "../../../server/protocol/events.ts";
import type { RunLog } from "../../../server/protocol/run.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { selectRun, type Target } from "../../state/selection.ts";
import { useRun } from "../../state/use-run.ts";
import { Boundary } from "../../ui/boundary.tsx";
import { ReadableValue } from "../../ui/readable-value.tsx";
import { DebugCards, Lineage } from "../debugger/lazy.tsx";
import { arrange } from "./arrange.ts";
import { questionForComposer } from "./chat-question.tsx";
import { Entries } from "./item-view.tsx";
import { Steps } from "./steps.tsx";
import { TurnContext } from "./turn-context.ts";
import { Ending, TurnFooter } from "./turn-ending.tsx";
import { UserMessage } from "./user-message.tsx";

interface TurnProps {
  log: RunLog;
  isWorkflow: boolean;
  hasComposer?: boolean;
  /** The debug panel shows this run. */
  isSelected: boolean;
  isMarked: boolean;
  target?: Target;
}

/** One run: what went in, what happened, and how it ended. */
export const Turn = memo(
  ({ log: { run, events }, isWorkflow, hasComposer, isSelected, isMarked, target }: TurnProps) => {
    const { view } = useRun(run.id, events);
    const isDeveloper = useIsDeveloper();
    const { steps, entries } = useMemo(() => arrange(view.items), [view.items]);
    const { status } = view;
    const stops = view.debug?.stops;
    const runId = run.id;
    const composerRequestId = hasComposer ? questionForComposer(view)?.id : undefined;
    const context = useMemo(
      () => ({
        runId,
        status,
        stops,
        isDeveloper,
        composerRequestId,
        target,
        select: (target: Target) => selectRun(runId, target),
      }),
      [runId, status, stops, isDeveloper, composerRequestId, target],
    );

    return (
      <article
        aria-label={run.title || "Run"}
        aria-current={isSelected}
        aria-busy={status === "running"}
        // In the capture phase, so that a click on a tool call or a step can go on to narrow the selection.
        onClickCapture={() => isDeveloper && !isSelected && selectRun(runId)}
        className={clsx(
          "group/turn relative flex flex-col gap-2.5 text-base",
          isMarked && "before:absolute before:inset-y-0 before:-left-3 before:w-0.5 before:rounded before:bg-accent/50",
        )}
      >
        <Boundary name="This turn">
          <TurnContext value={context}>
            {isDeveloper && run.parentRunId && <Lineage run={run} view={view} />}
            {view.input && <Input input={view.input} />}
            {steps.length > 0 && <Steps steps={steps} />}
            <Entries entries={entries} />
            {isDeveloper && view.debug && <DebugCards run={run} view={view} />}
            <Ending view={view} isWorkflow={isWorkflow} />
            <TurnFooter run={run} view={view} />
          </TurnContext>
        </Boundary>
      </article>
    );
  },
);

const Input = memo(({ input }: { input: RunInput }) => {
  if (input.kind === "value") {
    return (
      <section aria-label="Input" className="max-h-80 overflow-y-auto rounded-lg bg-hover px-3.5 py-2.5 text-sm">
        <ReadableValue value={input.value} isLiteral />
      </section>
    );
  }
  return <UserMessage parts={input.messages.flatMap(({ parts }) => parts)} />;
});
