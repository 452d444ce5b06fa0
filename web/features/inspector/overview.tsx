import { memo, useDeferredValue } from "react";
import { useParam } from "../../state/url.ts";
import type { OpenTrace } from "../debug/open-trace.ts";
import { useRemarks } from "../debug/use-remarks.ts";
import { Causes, RunError } from "./overview-causes.tsx";
import { Findings } from "./overview-findings.tsx";
import { CriticalPath, SlowestSpans, TimeSplit, useWhole } from "./overview-time.tsx";
import { Tokens } from "./overview-tokens.tsx";
import { Nothing, Sections } from "./section.tsx";

/** The run as a whole: what failed, what looks wrong, and where its time and tokens went. */
export function Overview({ trace }: { trace: OpenTrace }) {
  // Its sums go over every span, and must not hold up the rows.
  const deferred = useDeferredValue<OpenTrace | null>(trace, null);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div tabIndex={0} className="h-full overflow-y-auto">
      <h2 className="sr-only">Overview</h2>
      <Sections>{deferred && <Answers trace={deferred} />}</Sections>
    </div>
  );
}

const Answers = memo(({ trace }: { trace: OpenTrace }) => {
  const remarks = useRemarks(trace);
  const whole = useWhole(trace.totals);
  const showsCritical = useParam("critical");
  if (!trace.traceId) return <Nothing>Select a row to inspect it.</Nothing>;
  if (trace.tree.nodes.length === 0) return null;
  return (
    <>
      {showsCritical && <CriticalPath trace={trace} whole={whole} />}
      {trace.failures.causes.length > 0 ? <Causes trace={trace} /> : trace.run && <RunError run={trace.run} />}
      {remarks.length > 0 && <Findings remarks={remarks} />}
      <TimeSplit trace={trace} whole={whole} />
      {trace.billed.length > 0 && <Tokens trace={trace} />}
      <SlowestSpans trace={trace} whole={whole} />
    </>
  );
});
