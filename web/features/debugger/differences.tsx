import { diffWordsWithSpace } from "diff";
import { FileDiff } from "lucide-react";
import { useMemo } from "react";
import type { Change, DebugView, Difference } from "../../../server/protocol/debug.ts";
import { describeCall } from "../../../server/protocol/recording.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { replay, useBranch } from "./actions.ts";

function ChangeView({ change: { recorded = "", actual = "" } }: { change: Change }) {
  const parts = useMemo(() => diffWordsWithSpace(recorded, actual), [recorded, actual]);
  return (
    <pre className="max-h-60 overflow-auto whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 font-mono text-xs/4.5">
      {Object.entries(parts).map(([key, part]) =>
        part.added ? (
          <ins key={key} className="bg-success/20 no-underline">
            {part.value}
          </ins>
        ) : part.removed ? (
          <del key={key} className="bg-warning/20">
            {part.value}
          </del>
        ) : (
          part.value
        ),
      )}
    </pre>
  );
}

export function Changes({ difference: { kind, path, changes, isUnrecorded } }: { difference: Difference }) {
  if (isUnrecorded)
    return <p className="wrap-anywhere text-muted">The recording does not hold this {describeCall({ kind, path })}.</p>;
  return changes.map((change) => (
    <div key={change.field} className="flex flex-col gap-1">
      <p className="section-title wrap-anywhere">
        {path} · {change.field}
      </p>
      <ChangeView change={change} />
    </div>
  ));
}

/** Where a replay parted from its recording, and the ways on from there. */
export function Differences({ run, debug: { differences, replay: settings } }: { run: Run; debug: DebugView }) {
  const branch = useBranch();
  const stopped = differences.find(({ action }) => action === "stop");
  const passed = differences.filter(({ action }) => action !== "stop");
  const outcome = passed.some(({ action }) => action === "live")
    ? "so the run went on live"
    : "and the recorded replies were kept";
  const again = (onDifference: "keep" | "live") => ({
    disabled: branch.isPending || !run.parentRunId,
    onClick: () => branch.mutate(() => replay(run.parentRunId ?? "", { tools: settings?.tools, onDifference })),
  });
  const title = "The replay stopped at a difference";
  return (
    <>
      {passed.length > 0 && (
        <Disclosure summary={`${formatCount(passed.length, "call")} differed, ${outcome}`}>
          <div className="flex flex-col gap-3 text-sm">
            {passed.map((difference) => (
              <Changes key={difference.id} difference={difference} />
            ))}
          </div>
        </Disclosure>
      )}
      {stopped && (
        <section
          aria-label={title}
          className="flex flex-col gap-3 rounded-lg border border-warning/40 bg-raised p-3.5 text-sm shadow-card"
        >
          <h3 className="flex items-center gap-2 font-semibold">
            <FileDiff className="size-4 text-warning" />
            {title}
          </h3>
          <Changes difference={stopped} />
          {branch.error && <Notice tone="danger">{branch.error.message}</Notice>}
          {!settings?.fork && (
            <div className="flex flex-wrap gap-2">
              {!stopped.isUnrecorded && <Button {...again("keep")}>Keep the recorded replies</Button>}
              <Button {...again("live")}>Go on live</Button>
            </div>
          )}
        </section>
      )}
    </>
  );
}
