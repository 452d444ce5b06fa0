import type { ReactNode } from "react";
import type { Run } from "../../../server/protocol/run.ts";
import { setParams, useParam } from "../../state/url.ts";
import { Tab, TabList, TabPanel, Tabs } from "../../ui/tabs.tsx";
import { UnderGraph } from "../graph/under-graph.tsx";
import { useOpenTrace } from "./open-trace.ts";
import { TraceSummary } from "./trace-summary.tsx";
import { TRACE_VIEWS } from "./trace-views.tsx";

interface TraceViewProps {
  traceId?: string;
  run?: Run;
  isPage?: boolean;
  /** Puts the tabs in a top bar. */
  renderBar(tabs: ReactNode): ReactNode;
}

/** One run or trace, beside the chat or on its own page. */
export function TraceView({ traceId, run, isPage = false, renderBar }: TraceViewProps) {
  const trace = useOpenTrace(traceId, run);
  const wanted = useParam("view");
  const views = TRACE_VIEWS.filter((view) => view.isOffered?.(trace, isPage) ?? true);
  const { id, view: View } = views.find((view) => view.id === wanted) ?? views[0];
  const content = <View key={traceId ?? run?.id} trace={trace} />;
  return (
    <Tabs
      value={id}
      onValueChange={(view) => setParams({ view: view === views[0].id ? undefined : view })}
      className="flex h-full min-h-0 flex-col"
    >
      {renderBar(
        <TabList aria-label="Views of the run">
          {views.map((view) => (
            <Tab key={view.id} value={view.id}>
              {view.label}
            </Tab>
          ))}
        </TabList>,
      )}
      <TraceSummary trace={trace} isPage={isPage} />
      <TabPanel value={id} tabIndex={-1}>
        {isPage && traceId && id === "timeline" ? (
          <UnderGraph key={traceId} traceId={traceId} tree={trace.tree} run={run}>
            {content}
          </UnderGraph>
        ) : (
          content
        )}
      </TabPanel>
    </Tabs>
  );
}
