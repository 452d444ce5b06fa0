import { FileDiff } from "lucide-react";
import { type DebugView, type Difference, describeUnrecorded } from "../../../server/protocol/debug.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { TextDiff } from "../../ui/text-diff.tsx";
import { WaitingCard } from "../../ui/waiting-card.tsx";
import { replay, useBranch } from "./actions.ts";

export function Changes({ difference }: { difference: Difference }) {
  const { path, changes, isUnrecorded } = difference;
  if (isUnrecorded) return <p className="wrap-anywhere text-muted">{describeUnrecorded(difference)}.</p>;
  return changes.map((change) => (
    <div key={change.field} className="flex flex-col gap-1">
      <p className="section-title wrap-anywhere">
        {path} · {change.field}
      </p>
      <TextDiff before={change.recorded} after={change.actual} />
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
        <WaitingCard icon={FileDiff} title="The replay stopped at a difference">
          <Changes difference={stopped} />
          {branch.error && <Notice tone="danger">{branch.error.message}</Notice>}
          {!settings?.fork && (
            <div className="flex flex-wrap gap-2">
              {!stopped.isUnrecorded && <Button {...again("keep")}>Keep the recorded replies</Button>}
              <Button {...again("live")}>Go on live</Button>
            </div>
          )}
        </WaitingCard>
      )}
    </>
  );
}
