import { useConversationRuns } from "../../state/conversations.ts";
import { useEntity } from "../../state/entities.ts";
import { useEntityId, useParam } from "../../state/url.ts";
import { lazyNamed } from "../../ui/lazy-named.ts";
import { PageHeader } from "../rail/page-header.tsx";
import { DebugFrame, ShowPanelButton } from "./debug-frame.tsx";

const WorkflowGraph = lazyNamed(() => import("../graph/workflow-graph.tsx"), "WorkflowGraph");

export function EntityPage() {
  const id = useEntityId() ?? "";
  const entity = useEntity(id).data;
  const logs = useConversationRuns(useParam("conversation")).data;
  const runId = useParam("run");
  const run = (logs?.find((log) => log.run.id === runId) ?? logs?.[0])?.run;
  const definition = entity?.info?.definition;
  return (
    <DebugFrame run={run}>
      <div className="flex h-full flex-col">
        <PageHeader title={entity?.name ?? id}>
          <ShowPanelButton />
        </PageHeader>
        {definition && <WorkflowGraph definition={definition} run={run} />}
      </div>
    </DebugFrame>
  );
}
